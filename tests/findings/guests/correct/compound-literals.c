#include <stdio.h>

struct point {
    int x, y;
};

static int sum(const int *v, int n) {
    return n ? v[0] + sum(v + 1, n - 1) : 0;
}

static int length(struct point p) {
    return p.x + p.y;
}

int main(void) {
    int odd[9] = {1};
    int *p = (int[]){1, 2, 3};
    struct point *q = &(struct point){4, 5};
    printf("%d %d %d %d\n", sum(p, 3), q->y, length((struct point){odd[0], 7}),
           sum((int[]){odd[8], 9}, 2));
    return 0;
}
