#include <stdlib.h>

int main(void) {
    char *a = malloc(1);
    char *b = malloc(24);
    char *c = malloc(25);
    char *d = malloc(100);
    free(a);
    free(b);
    free(c);
    free(d);
    return 0;
}
