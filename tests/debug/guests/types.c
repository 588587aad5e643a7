// Declarations whose spelling, size and place are compared with gdb's.
#include <stdbool.h>
#include <stdint.h>

typedef struct node {
    struct node *next;
    unsigned small : 3;
    int negative : 5;
    unsigned long long wide : 40;
    union {
        float real;
        unsigned char bytes[4];
    } as;
} Node;

enum colour { RED, GREEN = 5, BLUE = -2 };
struct opaque;

static int add(int a, int b) {
    return a + b;
}

static long corner(int rows, int columns, long grid[rows][columns]) {
    return grid[rows - 1][columns - 1];
}

int main(void) {
    Node node = {&node, 5, -3, 1ULL << 35, {.real = 1.5F}};
    enum colour colour = BLUE;
    const char *const words[2] = {"a", "b"};
    const char *const *volatile cursor = words;
    int *restrict only = 0;
    short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    short(*row)[3] = grid + 1;
    int (*table[2])(int, int) = {add, add};
    int (*(*maker)(void))(int, ...) = 0;
    void (*old)() = 0;
    struct opaque *hidden = 0;
    struct {
        signed char x;
        unsigned short y;
    } anonymous = {-1, 2};
    const int constants[2] = {1, 2};
    bool flag = true;
    uint64_t big = UINT64_MAX;
    long long signed_big = INT64_MIN;
    double third = 1.0 / 3;
    long double precise = 2.5L;
    _Atomic int counter = 4;
    int rows = 2;
    long varying[rows][rows + 1];
    for (int i = 0; i < rows * (rows + 1); i++)
        varying[i / 3][i % 3] = i;
    long(*slice)[rows + 1] = varying;
    return (int)corner(rows, rows + 1, slice) - 5;
}
