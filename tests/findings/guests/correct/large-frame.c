#include <stdio.h>
#include <string.h>

static int sieve(void) {
    char composite[300000];
    int count = 0;
    memset(composite, 0, sizeof composite);
    for (int i = 2; i < 3000; i++)
        if (!composite[i]) {
            count++;
            for (int j = i * 100; j < 300000; j += i * 100)
                composite[j] = 1;
        }
    return count;
}

int main(void) {
    printf("%d\n", sieve());
    return 0;
}
