struct node {
    int digit;
    struct node *next;
};

struct node *push(struct node *head, int digit) {
    struct node *n = malloc(sizeof *n);
    n->digit = digit;
    n->next = head;
    return n;
}

int main(void) {
    struct node *list = 0;
    list = push(list, 3);
    list = push(list, 2);
    list = push(list, 1);

    int number = 0;
    for (struct node *n = list; n; n = n->next) {
        number = number * 10 + n->digit;
    }

    while (list) {
        struct node *rest = list->next;
        free(list);
        list = rest;
    }
    return number;
}
