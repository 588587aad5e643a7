#include <stdio.h>

static int square(int n) {
    return n * n;
}

__attribute__((noinline)) int sum_of_squares(int count) {
    int total = 0;
    for (int i = 1; i <= count; i++) {
        total += square(i);
    }
    return total;
}

int main(int argc, char **argv) {
    int result = sum_of_squares(argc + 2);
    printf("%d\n", result);
    return 0;
}
