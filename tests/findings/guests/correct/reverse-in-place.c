#include <stdio.h>
#include <string.h>

static void reverse(char *s) {
    for (char *e = s + strlen(s); s < --e; s++) {
        char t = *s;
        *s = *e;
        *e = t;
    }
}

int main(void) {
    char word[] = "stressed";
    reverse(word);
    puts(word);
    return 0;
}
