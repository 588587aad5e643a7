#include <stdlib.h>

int main(void) {
    int *v = calloc(4, sizeof *v);
    int sum = 0;
    for (int i = 3; i >= 0; i--)
        sum += v[i - 1];
    free(v);
    return sum;
}
