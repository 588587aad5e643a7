#include <stddef.h>

struct node {
    long value;
    struct node *next;
};

int main(void) {
    struct node last = {1, NULL};
    struct node *n = &last;
    while (n->value)
        n = n->next;
    return 0;
}
