#include <stdio.h>

static long history[6];
static char letters[26];

int main(void) {
    long local[6];
    for (long i = 1; i <= 6; i++)
        history[i - 1] = local[i - 1] = i;
    for (char c = 'a'; c <= 'z'; c++)
        letters[c - 'a'] = c;
    for (size_t i = 0; i < 5; i++)
        local[5 - i] += history[i + 1] + local[4 - i];
    printf("%ld %c\n", local[5], letters[25]);
    return 0;
}
