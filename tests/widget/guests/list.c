#include <stdio.h>
#include <stdlib.h>
// clang-format off
struct node { int value; struct node *next; }; // clang-format on
struct node *make(int value) {
    struct node *n = malloc(sizeof *n);
    n->value = value;
    n->next = NULL;
    return n;
}

int main(void) {
    struct node *a = make(1);
    struct node *b = make(2);
    b->next = make(3);
    free(a);
    int sum = b->value;
    printf("sum %d\n", sum);
    a->value = 5;
    return sum;
}
