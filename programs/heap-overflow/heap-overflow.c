#include <stdlib.h>

int main(void) {
    long *a = malloc(3 * sizeof(long));
    long *b = malloc(3 * sizeof(long));
    b[0] = 5;

    for (int i = 0; i <= 3; i++) { // one too many
        a[i] = 0;
    }

    free(b);
    free(a);
    return 0;
}
