// The sieve of Eratosthenes up to 50.
#include <stdbool.h>
#include <stdio.h>

#define LIMIT 50

int main(void) {
    bool composite[LIMIT + 1] = {false};
    for (int p = 2; p * p <= LIMIT; p++) {
        if (composite[p])
            continue;
        for (int multiple = p * p; multiple <= LIMIT; multiple += p)
            composite[multiple] = true;
    }
    for (int n = 2; n <= LIMIT; n++)
        if (!composite[n])
            printf("%d ", n);
    putchar('\n');
    return 0;
}
