#include <stdlib.h>
#include <string.h>

int main(void) {
    char *small = calloc(10, 1);
    char large[64];
    size_t size = sizeof large;
    memcpy(large, small, size);
    free(small);
    return large[0];
}
