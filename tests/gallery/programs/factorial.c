// Factorial by recursion, twelve calls deep.
#include <stdio.h>

long factorial(int n) {
    if (n <= 1) {
        return 1;
    }
    long smaller = factorial(n - 1);
    return n * smaller;
}

int main(void) {
    int number = 12;
    long result = factorial(number);
    printf("%d! = %ld\n", number, result);
    return 0;
}
