#include <stdio.h>

struct table {
    int used;
    long slots[200];
};

static long first(struct table t) {
    return t.used ? t.slots[0] : 0;
}

int main(void) {
    struct table a;
    a.used = 1;
    a.slots[0] = 9;
    struct table b = a;
    printf("%ld\n", first(b));
    return 0;
}
