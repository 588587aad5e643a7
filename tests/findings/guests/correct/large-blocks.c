#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t size = 200000;
    char *p = calloc(size, 1);
    if (p[size - 1] == 0)
        p[size - 1] = 1;
    p = realloc(p, size * 8);
    p[size * 8 - 1] = 2;
    if (p[size - 1] == 1 && p[5] == 0)
        puts("kept");
    p = realloc(p, 10);
    if (p[9] == 0)
        puts("shrunk");
    free(p);
    return 0;
}
