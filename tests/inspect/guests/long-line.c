// One line that takes millions of instructions.
#include <stdio.h>

char text[16];

int main(void) {
    int length = 0;
    length = snprintf(text, sizeof text, "%.9000Lf", 1e-4900L);
    length++;
    return 0;
}
