#include <stdio.h>
#include <string.h>

static void fill(char *p, size_t size) {
    memset(p, 'x', size - 1);
    p[size - 1] = '\0';
}

int main(void) {
    for (int i = 0; i < 4; i++) {
        if (i % 2) {
            char small[40];
            fill(small, sizeof small);
            puts(small);
        } else {
            char large[100];
            fill(large, sizeof large);
            large[90 + i] = 'y';
            puts(large);
        }
    }
    return 0;
}
