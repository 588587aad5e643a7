#include <stdlib.h>

int main(void) {
    char *p = malloc(32);
    free(p);
    p = realloc(p, 64);
    return p == NULL;
}
