#include <stdio.h>
#include <stdlib.h>

struct ring {
    struct ring *before, *after;
    int value;
};

int main(void) {
    struct ring sentinel;
    sentinel.before = sentinel.after = &sentinel;
    for (int i = 0; i < 5; i++) {
        struct ring *r = malloc(sizeof *r);
        *r = (struct ring){sentinel.before, &sentinel, i};
        r->before->after = r->after->before = r;
    }
    while (sentinel.after != &sentinel) {
        struct ring *r = sentinel.after;
        r->before->after = r->after;
        r->after->before = r->before;
        printf("%d\n", r->value);
        free(r);
    }
    return 0;
}
