#include <stdlib.h>

static long table[8];

int main(void) {
    long *p = table;
    free(p);
    return 0;
}
