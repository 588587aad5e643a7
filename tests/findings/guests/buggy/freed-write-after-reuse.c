#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *a = malloc(16);
    free(a);
    int *b = malloc(16);
    b[0] = 1;
    a[0] = 2;
    printf("%d\n", b[0]);
    free(b);
    return 0;
}
