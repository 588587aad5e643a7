#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *v = malloc(4 * sizeof *v), *cursor = v + 2, *wall = malloc(4);
    *cursor = 5;
    ptrdiff_t offset = cursor - v;
    v = realloc(v, 4000);
    cursor = v + offset;
    if (*cursor == 5)
        puts("moved");
    free(v);
    free(wall);
    return 0;
}
