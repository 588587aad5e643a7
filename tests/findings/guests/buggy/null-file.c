#include <stdio.h>

int main(void) {
    FILE *file = fopen("no-such-file", "r");
    return fgetc(file);
}
