// Walks a search tree in order without recursion, by its parent links.
#include <stdio.h>
#include <stdlib.h>

typedef struct tnode {
    struct tnode *up;
    struct tnode *lo;
    struct tnode *hi;
    char letter;
} TNode;

TNode *add(TNode *parent, char letter) {
    TNode *n = malloc(sizeof(TNode));
    *n = (TNode){.up = parent, .letter = letter};
    if (parent && letter < parent->letter)
        parent->lo = n;
    else if (parent)
        parent->hi = n;
    return n;
}

TNode *minimum(TNode *n) {
    while (n->lo)
        n = n->lo;
    return n;
}

TNode *successor(TNode *n) {
    if (n->hi)
        return minimum(n->hi);
    while (n->up && n == n->up->hi)
        n = n->up;
    return n->up;
}

void release(TNode *n) {
    if (!n)
        return;
    release(n->lo);
    release(n->hi);
    free(n);
}

int main(void) {
    TNode *root = add(NULL, 'M');
    add(root, 'F');
    add(root, 'T');
    add(root->lo, 'B');
    add(root->lo, 'J');
    add(root->lo->hi, 'H');
    add(root->hi, 'P');
    add(root->hi, 'X');
    add(root->hi->lo, 'R');
    for (TNode *at = minimum(root); at; at = successor(at))
        putchar(at->letter);
    putchar('\n');
    release(root);
    return 0;
}
