#include <stdlib.h>

int main(void) {
    char *a = malloc(16);
    char *b = malloc(16);
    char *c = malloc(16);
    free(b);
    free(a);
    free(c);
    a = malloc(16);
    b = malloc(16);
    c = malloc(100);
    c = NULL;
    return 0;
}
