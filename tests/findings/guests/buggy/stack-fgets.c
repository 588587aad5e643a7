#include <stdio.h>

int main(void) {
    char line[8];
    int size = 64;
    if (!fgets(line, size, stdin))
        return 1;
    return 0;
}
