#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    uintptr_t both;
};

int main(void) {
    struct node *nodes[4];
    for (int i = 0; i < 4; i++)
        nodes[i] = malloc(sizeof **nodes);
    for (int i = 0; i < 4; i++)
        *nodes[i] = (struct node){i, (uintptr_t)(i ? nodes[i - 1] : NULL) ^
                                         (uintptr_t)(i < 3 ? nodes[i + 1] : NULL)};
    uintptr_t before = 0;
    for (struct node *n = nodes[0]; n;) {
        struct node *next = (struct node *)(n->both ^ before);
        printf("%d\n", n->value);
        before = (uintptr_t)n;
        free(n);
        n = next;
    }
    return 0;
}
