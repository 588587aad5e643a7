#include <stdio.h>
#include <stdlib.h>

static int *vector(size_t count) {
    size_t *header = calloc(1, sizeof *header + count * sizeof(int));
    *header = count;
    return (int *)(header + 1);
}

int main(void) {
    int *v = vector(5);
    printf("%zu %d\n", ((size_t *)v)[-1], v[4]);
    free((size_t *)v - 1);
    return 0;
}
