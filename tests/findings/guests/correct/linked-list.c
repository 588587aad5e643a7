#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL, **tail = &head;
    for (int i = 0; i < 20; i++) {
        *tail = malloc(sizeof **tail);
        (*tail)->value = i;
        (*tail)->next = NULL;
        tail = &(*tail)->next;
    }
    for (struct node **link = &head; *link;) {
        struct node *n = *link;
        if (n->value % 3) {
            link = &n->next;
        } else {
            *link = n->next;
            free(n);
        }
    }
    while (head) {
        struct node *next = head->next;
        printf("%d\n", head->value);
        free(head);
        head = next;
    }
    return 0;
}
