#include <stdlib.h>

int *boxed(int value) {
    int *box = malloc(sizeof *box);
    *box = value;
    return box;
}

int main(void) {
    int *a = boxed(1);
    int *b = boxed(2);
    int *c = a;
    a = b;
    free(c);
    b = boxed(3);
    int sum = *a + *c;
    a = NULL;
    return sum;
}
