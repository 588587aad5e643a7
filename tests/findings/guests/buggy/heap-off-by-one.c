#include <stdlib.h>

int main(void) {
    int *v = malloc(5 * sizeof *v);
    for (int i = 0; i <= 5; i++)
        v[i] = i;
    free(v);
    return 0;
}
