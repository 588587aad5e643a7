#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct link {
    struct link *next;
};
struct job {
    int id;
    struct link link;
};

int main(void) {
    struct job a = {1, {NULL}}, *b = malloc(sizeof *b);
    b->id = 2;
    b->link.next = &a.link;
    for (struct link *l = &b->link; l; l = l->next)
        printf("%d\n", ((struct job *)((char *)l - offsetof(struct job, link)))->id);
    free(b);
    return 0;
}
