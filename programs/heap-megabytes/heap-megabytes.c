#include <stdlib.h>

void descend(int depth) {
    char *block = malloc(1024 * 1024);
    block[0] = 'x';
    if (depth < 8) {
        descend(depth + 1);
    }
    free(block);
}

int main(void) {
    descend(1);
    return 0;
}
