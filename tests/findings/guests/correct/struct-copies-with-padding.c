#include <stdio.h>
#include <stdlib.h>

struct mixed {
    char a;
    int b;
    char c;
    double d;
    short e;
};

static struct mixed twice(struct mixed m) {
    m.b *= 2;
    return m;
}

int main(void) {
    struct mixed x;
    x.a = 1;
    x.b = 2;
    x.c = 3;
    x.d = 4;
    x.e = 5;
    struct mixed y = twice(x), *z = malloc(sizeof *z);
    *z = y;
    if (z->a && z->b == 4 && z->c && z->d > 0 && z->e)
        puts("same");
    free(z);
    return 0;
}
