#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *raw = malloc(100 + 63);
    char *aligned = (char *)(((uintptr_t)raw + 63) & ~(uintptr_t)63);
    memset(aligned, 1, 100);
    uintptr_t tagged = (uintptr_t)aligned | 1;
    char *back = (char *)(tagged & ~(uintptr_t)1);
    printf("%d\n", back[99]);
    free(raw);
    return 0;
}
