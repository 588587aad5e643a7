#include <stdlib.h>

int main(void) {
    int *v = malloc(4 * sizeof *v);
    int *first = &v[0];
    int *other = malloc(8);
    v = realloc(v, 400 * sizeof *v);
    *first = 1;
    free(v);
    free(other);
    return 0;
}
