// An AVL tree, kept balanced by single and double rotations.
#include <stdio.h>
#include <stdlib.h>

#define HEIGHT(n) ((n) ? (n)->height : 0)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define UPDATE(n) ((n)->height = 1 + MAX(HEIGHT((n)->left), HEIGHT((n)->right)))

struct AVLNode {
    int key;
    int height;
    struct AVLNode *left, *right;
};

struct AVLNode *rotateRight(struct AVLNode *y) {
    struct AVLNode *x = y->left;
    y->left = x->right;
    x->right = y;
    UPDATE(y);
    UPDATE(x);
    return x;
}

struct AVLNode *rotateLeft(struct AVLNode *x) {
    struct AVLNode *y = x->right;
    x->right = y->left;
    y->left = x;
    UPDATE(x);
    UPDATE(y);
    return y;
}

struct AVLNode *insert(struct AVLNode *node, int key) {
    if (node == NULL) {
        node = malloc(sizeof *node);
        *node = (struct AVLNode){key, 1, NULL, NULL};
        return node;
    }
    if (key < node->key)
        node->left = insert(node->left, key);
    else
        node->right = insert(node->right, key);
    UPDATE(node);

    int balance = HEIGHT(node->left) - HEIGHT(node->right);
    if (balance > 1) {
        if (key >= node->left->key)
            node->left = rotateLeft(node->left);
        return rotateRight(node);
    }
    if (balance < -1) {
        if (key < node->right->key)
            node->right = rotateRight(node->right);
        return rotateLeft(node);
    }
    return node;
}

void freeTree(struct AVLNode *node) {
    if (node->left)
        freeTree(node->left);
    if (node->right)
        freeTree(node->right);
    free(node);
}

int main(void) {
    int keys[7] = {10, 20, 30, 5, 3, 25, 27};
    struct AVLNode *root = NULL;
    for (int i = 0; i < 7; i++)
        root = insert(root, keys[i]);
    printf("root %d, height %d\n", root->key, root->height);
    freeTree(root);
    return 0;
}
