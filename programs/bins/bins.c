#include <stdlib.h>

int main(void) {
    char *small[8];
    for (int i = 0; i < 8; i++)
        small[i] = malloc(16);
    for (int i = 0; i < 8; i++)
        free(small[i]);

    char *cached = malloc(1032);
    free(cached);

    char *merged = malloc(1033);
    free(merged);
    return 0;
}
