#include <stdlib.h>

int main(void) {
    int *v = malloc(4 * sizeof *v);
    v[0] = v[1] = v[2] = 1;
    int positive = 0;
    for (int i = 0; i < 4; i++)
        if (v[i] > 0)
            positive++;
    free(v);
    return 0;
}
