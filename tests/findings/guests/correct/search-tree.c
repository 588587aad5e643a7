#include <stdio.h>
#include <stdlib.h>

struct tree {
    int key;
    struct tree *child[2];
};

static struct tree *insert(struct tree *t, int key) {
    if (!t) {
        t = calloc(1, sizeof *t);
        t->key = key;
    } else {
        t->child[key > t->key] = insert(t->child[key > t->key], key);
    }
    return t;
}

static void drain(struct tree *t) {
    if (!t)
        return;
    drain(t->child[0]);
    printf("%d\n", t->key);
    drain(t->child[1]);
    free(t);
}

int main(void) {
    struct tree *root = NULL;
    for (int i = 0; i < 30; i++)
        root = insert(root, i * 11 % 31);
    drain(root);
    return 0;
}
