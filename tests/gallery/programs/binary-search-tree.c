// Inserts fifteen keys in a binary search tree, and looks one up.
#include <stdio.h>
#include <stdlib.h>

typedef struct node {
    int key;
    struct node *left;
    struct node *right;
} node;

void insert(node **link, int key) {
    while (*link != NULL)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = calloc(1, sizeof(node));
    (*link)->key = key;
}

void destroy(node *tree) {
    if (tree->left)
        destroy(tree->left);
    if (tree->right)
        destroy(tree->right);
    free(tree);
}

int main(void) {
    int keys[] = {50, 30, 70, 20, 40, 60, 80, 15, 25, 35, 45, 55, 65, 75, 85};
    node *root = NULL;
    for (int i = 0; i < 15; i++)
        insert(&root, keys[i]);

    node *cursor = root;
    while (cursor != NULL && cursor->key != 45)
        cursor = 45 < cursor->key ? cursor->left : cursor->right;
    printf("45 is %s\n", cursor ? "in the tree" : "missing");
    destroy(root);
    return 0;
}
