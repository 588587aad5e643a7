#include <stdio.h>

struct small {
    char a;
    short b;
};
struct three {
    char x, y, z;
};
struct both {
    float f;
    char c;
    double d;
};

static struct small small(void) {
    struct small s;
    s.a = 1;
    s.b = 2;
    return s;
}

static struct three three(struct three t) {
    t.y = t.x;
    return t;
}

static struct both both(void) {
    struct both b;
    b.f = 1;
    b.c = 2;
    b.d = 3;
    return b;
}

int main(void) {
    int room[9] = {0};
    struct three t;
    t.x = 4;
    if (small().a == 1 && small().b == 2 && three(t).y == 4 && both().c == 2 && both().f > 0)
        printf("%d\n", room[8]);
    return 0;
}
