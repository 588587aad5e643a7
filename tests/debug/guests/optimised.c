// At -O1 and -O2: variables in registers, in pieces, computed and gone, and inlined calls.
#include <stdio.h>
#include <stdlib.h>

struct pair {
    long first;
    int second;
};

static inline int twice(int x) {
    int doubled = x * 2;
    return doubled;
}

static inline int clamp(int value, int limit) {
    if (twice(value) > limit)
        printf("%d\n", value);
    return value;
}

__attribute__((noinline)) double scale(double value, float factor) {
    double scaled = value * factor;
    double shifted = scaled + 1.5;
    return shifted * shifted;
}

__attribute__((noinline)) long total(struct pair pair, int count) {
    const int step = 3;
    long sum = pair.first;
    for (int i = 0; i < count; i++)
        sum += clamp(i * step, pair.second);
    return sum;
}

__attribute__((noipa)) int report(int code, double ratio) {
    puts("done");
    puts("really");
    return 7;
}

__attribute__((noinline)) int depth(int n) {
    int local[4] = {n, n + 1, n + 2, n + 3};
    if (n == 0)
        return local[rand() % 4];
    int below = depth(n - 1);
    return below * local[below & 3];
}

int main(int argc, char **argv) {
    struct pair pair = {argc + 10, argc + 4};
    long sum = total(pair, argc + 2);
    double scaled = scale(sum, argc + 0.5F);
    int deep = depth(argc + 1);
    int code = report(42, 0.25);
    printf("%ld %g %d %d\n", sum, scaled, deep, code);
    return 0;
}
