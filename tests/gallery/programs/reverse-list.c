// Builds a singly linked list, reverses it in place and frees it.
#include <stdio.h>
#include <stdlib.h>

struct Node {
    int data;
    struct Node *next;
};

void push(struct Node **head_ref, int value) {
    struct Node *new_node = (struct Node *)malloc(sizeof(struct Node));
    new_node->data = value;
    new_node->next = *head_ref;
    *head_ref = new_node;
}

struct Node *reverse(struct Node *head) {
    struct Node *prev = NULL;
    struct Node *current = head;
    while (current != NULL) {
        struct Node *next = current->next;
        current->next = prev;
        prev = current;
        current = next;
    }
    return prev;
}

int main() {
    struct Node *head = NULL;
    for (int i = 1; i <= 8; i++)
        push(&head, i * 10);
    head = reverse(head);
    while (head != NULL) {
        struct Node *temp = head;
        printf("%d -> ", head->data);
        head = head->next;
        free(temp);
    }
    printf("NULL\n");
    return 0;
}
