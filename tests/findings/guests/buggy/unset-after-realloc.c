#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *v = calloc(2, sizeof *v);
    v = realloc(v, 64 * sizeof *v);
    if (v[1] == 0 && v[0] == 0)
        puts("kept");
    if (v[40] == 0)
        puts("zero");
    free(v);
    return 0;
}
