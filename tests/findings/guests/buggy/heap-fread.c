#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *buffer = malloc(6);
    size_t got = fread(buffer, 1, 12, stdin);
    free(buffer);
    return got == 0;
}
