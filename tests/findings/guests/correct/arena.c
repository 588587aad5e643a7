#include <stdio.h>
#include <string.h>

static _Alignas(16) char arena[256];
static size_t used;

static void *take(size_t size) {
    void *p = arena + used;
    used += (size + 15) & ~(size_t)15;
    return p;
}

int main(void) {
    int *a = take(40);
    char *b = take(10);
    a[9] = 3;
    strcpy(b, "arena");
    printf("%d %s\n", a[9], b);
    return 0;
}
