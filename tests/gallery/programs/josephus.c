// The Josephus problem on a circular list: every third player is out.
#include <stdio.h>
#include <stdlib.h>

typedef struct player *link;
struct player {
    int number;
    link neighbour;
};

int main(void) {
    const int players = 8, step = 3;
    link first = malloc(sizeof *first);
    first->number = 1;
    first->neighbour = first;

    link p = first;
    for (int i = 2; i <= players; i++) {
        link joined = malloc(sizeof *joined);
        joined->number = i;
        joined->neighbour = first;
        p->neighbour = joined;
        p = joined;
    }
    while (p->neighbour != p) {
        for (int count = 1; count < step; count++)
            p = p->neighbour;
        link out = p->neighbour;
        p->neighbour = out->neighbour;
        printf("%d is out\n", out->number);
        free(out);
    }
    printf("%d wins\n", p->number);
    free(p);
    return 0;
}
