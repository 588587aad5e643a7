#include <stdlib.h>

struct node {
    int depth;
    struct node *next;
};

static int descend(int depth, struct node *list) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){depth, list};
    if (depth == 10000)
        return 0; // Bottom.
    return descend(depth + 1, node);
}

int main(void) {
    return descend(1, NULL);
}
