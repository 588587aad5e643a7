// Every way in which control can move from one line to another.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// One-line loops and functions, and a statement over two lines, are what is being stepped.
// clang-format off
static int square(int x) { return x * x; }

static int on_compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void count_down(int n) {
    if (n == 0)
        return;
    count_down(n - 1);
}

static int factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1);
}

static int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--)
        total += va_arg(list, int);
    va_end(list);
    return total;
}

static const char *name(int digit) {
    switch (digit) {
    case 0: return "zero";
    case 1:
    case 2:
        return "few";
    case 3: break;
    case 4: return "four";
    case 5: return "five";
    default:
        goto many;
    }
    return "three";
many:
    return "many";
}

static void leave(int depth) {
    if (depth == 0) {
        puts("leaving");
        exit(3);
    }
    leave(depth - 1);
}

int main(void) {
    int numbers[] = {3, 1, 2};
    int total = 0;
    for (int i = 0; i < 3; i++) total += numbers[i];
    for (int i = 0; i < 2; i++) total += square(i);
    do total--; while (total > 5);
    qsort(numbers, 3, sizeof *numbers, on_compare);
    total = square(2) +
            square(square(2));
    count_down(2);
    total += factorial(3);
    int (*function)(int) = square;
    total += function(3) + sum(2, 10, 20);
    for (int i = 0; i < 7; i += 3) {
        int total = i;
        if (total == 3)
            continue;
        puts(name(total));
    }
    leave(2);
}
