#include <stdlib.h>

struct tree {
    struct tree *left, *right;
};

static struct tree *grow(int depth) {
    if (!depth)
        return NULL;
    struct tree *t = malloc(sizeof *t);
    t->left = grow(depth - 1);
    t->right = grow(depth - 1);
    return t;
}

int main(void) {
    struct tree *root = grow(4);
    free(root);
    return 0;
}
