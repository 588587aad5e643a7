#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *a = malloc(16);
    a[0] = 1;
    free(a);

    int *b = malloc(16);
    b[0] = 2;
    a[0] = 99; // a was freed

    printf("b[0] is %d\n", b[0]);
    free(b);
    return 0;
}
