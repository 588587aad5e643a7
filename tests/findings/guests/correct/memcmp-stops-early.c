#include <stdio.h>
#include <string.h>

int main(void) {
    char a[32], b[32];
    size_t size = 2;
    a[0] = b[0] = 1;
    a[1] = 2;
    b[1] = 3;
    if (memcmp(a, b, size) < 0 && memchr(a, 2, sizeof a) == a + 1)
        puts("less");
    return 0;
}
