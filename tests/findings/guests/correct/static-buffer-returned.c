#include <stdio.h>

static const char *name(int n) {
    static char text[12];
    snprintf(text, sizeof text, "n%d", n);
    return text;
}

int main(void) {
    const char *p = name(1);
    name(22);
    puts(p);
    return 0;
}
