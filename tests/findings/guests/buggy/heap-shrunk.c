#include <stdlib.h>

int main(void) {
    int *v = calloc(100, sizeof *v);
    v = realloc(v, 10 * sizeof *v);
    int last = v[11];
    free(v);
    return last;
}
