// The same instructions hand blocks to pointers of different types.
#include <stdlib.h>

static void *kept[16];
static int count;

static void fill(void **out) {
    *out = malloc(16);
    kept[count++] = *out;
}

static void with_ints(void) {
    int *block;
    fill((void **)&block);
}

static void with_doubles(void) {
    double *block;
    fill((void **)&block);
}

static void *wrapper(void) {
    return malloc(16);
}

static void with_either(int which) {
    short *shorts = NULL;
    long *longs = NULL;
    if (which)
        shorts = wrapper();
    else
        longs = wrapper();
    kept[count++] = shorts ? (void *)shorts : (void *)longs;
}

static void with_rows(int length) {
    int(*rows)[length] = malloc(2 * sizeof *rows);
    kept[count++] = rows;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        with_ints();
        with_doubles();
        with_either(0);
        with_either(0);
        with_either(1);
        with_rows(2 + round);
    }
    return 0;
}
