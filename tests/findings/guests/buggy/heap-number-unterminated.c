#include <stdlib.h>
#include <string.h>
int main(void) {
    char *digits = memcpy(malloc(2), "ff", 2);
    long value = strtol(digits, 0, 16);
    free(digits);
    return value == 0;
}
