#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    size_t total = 0;
    for (size_t n = 0; n < 150; n++) {
        char *a = malloc(n + 1), *b = malloc(n + 1);
        memset(a, 'x', n);
        a[n] = '\0';
        strcpy(b, a);
        if (strcmp(a, b) == 0 && !strchr(b, 'y') && !strrchr(b, 'y') && !strstr(a, "xy") &&
            !memchr(a, 'y', n) && strlen(b) == n)
            total += strspn(a, "xz") + strnlen(a, 500);
        free(a);
        free(b);
    }
    printf("%zu\n", total);
    return 0;
}
