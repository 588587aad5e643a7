// version-1/snapshot.json is step 6 of this program, so its lines must stay where they are.
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int total = 2;

int main(void) {
    struct node *first = malloc(sizeof *first);
    first->next = malloc(sizeof *first);
    first->value = 7;
    free(first->next);
    const char *word = "pair";
    total += first->next->value;
    return word[0];
}
