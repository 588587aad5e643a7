#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *make(int value) {
    struct node *n = malloc(sizeof *n);
    n->value = value;
    n->next = NULL;
    return n;
}

int main(void) {
    struct node *head = make(1);
    head->next = make(2);
    head->next->next = make(3);

    while (head != NULL) {
        struct node *rest = head->next;
        free(head);
        head = rest;
    }
    return 0;
}
