#include <alloca.h>
#include <stdio.h>
#include <string.h>

static int work(int n) {
    char *scratch = alloca(n);
    char name[n + 1];
    long wide[n];
    memset(scratch, 'a', n);
    memcpy(name, scratch, n);
    name[n] = '\0';
    wide[n - 1] = strlen(name);
    return wide[n - 1];
}

int main(void) {
    for (int n = 1; n < 40; n += 3)
        printf("%d\n", work(n));
    return 0;
}
