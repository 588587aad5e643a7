#include <stdlib.h>

int main(void) {
    long *old = malloc(4 * sizeof(long));
    old[2] = 1234;
    free(old);

    long *dirty = malloc(4 * sizeof(long));
    long *clean = calloc(4, sizeof(long));
    dirty[0] = 7;

    clean = realloc(clean, 6 * sizeof(long));
    dirty = realloc(dirty, 6 * sizeof(long));

    free(clean);
    free(dirty);
    return 0;
}
