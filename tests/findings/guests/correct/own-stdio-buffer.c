#include <stdio.h>

static char buffer[32];

int main(void) {
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    for (int i = 0; i < 40; i++)
        printf("line %d\n", i);
    return 0;
}
