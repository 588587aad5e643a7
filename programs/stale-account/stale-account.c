#include <stdio.h>
#include <stdlib.h>

struct account {
    int id;
    int balance;
};

int main(void) {
    struct account *first = malloc(sizeof *first);
    first->id = 1;
    first->balance = 100;
    free(first);

    struct account *second = malloc(sizeof *second);
    second->id = 2;
    second->balance = 999;

    int seen = first->balance;
    printf("first->balance is %d\n", seen);
    free(second);
    return 0;
}
