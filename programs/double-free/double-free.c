#include <stdlib.h>

int main(void) {
    int *p = malloc(16);
    int *copy = p;
    free(p);
    free(copy);
    return 0;
}
