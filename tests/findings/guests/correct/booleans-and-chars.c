#include <stdbool.h>
#include <stdio.h>

static bool even(int n) {
    return n % 2 == 0;
}
static char next(char c) {
    return c + 1;
}
static short half(short s) {
    return s / 2;
}

int main(void) {
    bool flags[3];
    char c;
    flags[1] = even(4);
    c = next('a');
    if (flags[1] && !even(c + 1) && half(10) == 5)
        printf("%c %d\n", c, flags[1]);
    return 0;
}
