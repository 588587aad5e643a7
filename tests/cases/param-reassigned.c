// In skip(), the parameters change at every store: left counts 2, 1, 0 and text's arrow moves along
// word. main's hops stays 2. On return, the value being returned ('o') is shown.
#include <stdio.h>

static char skip(const char *text, int left) {
    while (left > 0) {
        text++;
        left--;
    }
    return *text;
}

int main(void) {
    char word[] = "stone";
    int hops = 2;
    char got = skip(word, hops);
    printf("%c %d\n", got, hops);
    return 0;
}
