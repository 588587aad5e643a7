#include <stdlib.h>

int main(void) {
    char *block = malloc(2008);
    char *next = malloc(16);
    block[2000] = 'x';
    free(block);
    free(next);
    return 0;
}
