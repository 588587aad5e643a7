#include <stdlib.h>

int main(void) {
    int *first = malloc(40);
    free(first);
    for (int i = 0; i < 40000; i++)
        free(malloc(40));
    first[1] = 3;
    return 0;
}
