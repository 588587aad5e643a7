// Long arrays, links, characters and pointers to what is gone.
#include <stdint.h>
#include <stdlib.h>

#define NEXT (__COUNTER__ * 7)
#define TEN NEXT, NEXT, NEXT, NEXT, NEXT, NEXT, NEXT, NEXT, NEXT, NEXT
#define HUNDRED TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN, TEN

typedef struct node {
    int value;
    struct node *next;
    struct {
        struct node *pair[2];
    } kids;
    int *other;
} Node;

Node *table[1000];
int sparse[5000];
int grid[32][32];
int wide[200][200];

static int *escape(int depth) {
    int local = depth;
    int *volatile out = &local;
    return depth ? escape(depth - 1) : out;
}

int main(void) {
    int fresh[100];
    int distinct[500] = {HUNDRED, HUNDRED, HUNDRED, HUNDRED, HUNDRED};
    char letter = 'a', nul = 0, newline = '\n';
    unsigned char plain = 'b';
    uint8_t small = 'c';
    for (int i = 0; i < 4; i++)
        table[i * 211 + 100] = calloc(1, sizeof(Node));
    sparse[4321] = 9;
    wide[150][160] = 5;
    fresh[50] = 1;
    int at = 333;
    int *inside = &distinct[444];
    int *returned = escape(1); // Filled
    returned = escape(0);
    long *old = malloc(3 * sizeof *old);
    long *moved = realloc(old, 100 * sizeof *old); // Allocated
    free(moved);                                   // Moved
    char *again = malloc(800);                     // Freed
    return again[0] = letter + nul + newline + plain + small + at + *inside + !returned + fresh[50];
}
