#include <stdio.h>

struct scope {
    int value;
    const struct scope *outer;
};

static int total(const struct scope *s) {
    return s ? s->value + total(s->outer) : 0;
}

static int nest(int depth, const struct scope *outer) {
    struct scope here = {depth, outer};
    return depth ? nest(depth - 1, &here) + here.value : total(&here);
}

int main(void) {
    printf("%d %d\n", nest(50, NULL), nest(3, NULL));
    return 0;
}
