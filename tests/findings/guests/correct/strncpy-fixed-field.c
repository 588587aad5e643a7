#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char field[4], padded[12];
    const char *source = "abcdefgh";
    strncpy(field, source, sizeof field);
    strncpy(padded, field, sizeof field);
    padded[4] = '\0';
    if (strncmp(field, source, sizeof field) == 0 && strnlen(field, 4) == 4)
        puts(padded);
    char *copy = strndup(field, 4);
    puts(copy);
    free(copy);
    return 0;
}
