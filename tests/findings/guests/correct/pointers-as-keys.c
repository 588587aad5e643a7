#include <stdint.h>
#include <stdlib.h>

int main(void) {
    static void *slots[64];
    int counts[16] = {0};
    void *blocks[8];
    for (int i = 0; i < 8; i++) {
        blocks[i] = malloc(24);
        slots[(uintptr_t)blocks[i] % 61] = blocks[i];
        slots[(uintptr_t)blocks[i] & 63] = blocks[i];
        counts[(uintptr_t)blocks[i] >> 4 & 15]++;
    }
    for (int i = 0; i < 8; i++)
        free(blocks[i]);
    return 0;
}
