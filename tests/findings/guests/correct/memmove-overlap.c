#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    for (size_t n = 1; n < 9000; n = n * 3 / 2 + 1) {
        unsigned char *v = malloc(n + 3), *w = malloc(n);
        for (size_t i = 0; i < n; i++)
            v[i] = i;
        memmove(v + 3, v, n);
        memmove(v, v + 3, n);
        memcpy(w, v, n);
        if (memcmp(v, w, n) != 0 || w[n - 1] != (unsigned char)(n - 1))
            puts("differs");
        free(v);
        free(w);
    }
    return 0;
}
