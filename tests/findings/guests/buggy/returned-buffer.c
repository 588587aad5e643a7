#include <stdio.h>

static char *label(int n) {
    char text[16];
    char *p = text;
    sprintf(p, "item %d", n);
    return p;
}

int main(void) {
    char *text = label(3);
    puts(text);
    return 0;
}
