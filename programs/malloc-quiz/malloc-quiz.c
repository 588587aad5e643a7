#include <stdlib.h>

int main(void) {
    char *a = malloc(2000);
    char *b = malloc(2000);
    char *guard = malloc(57);
    free(a);
    free(b);
    char *c = malloc(3000);
    free(guard);
    free(c);
    return 0;
}
