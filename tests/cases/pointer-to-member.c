// The heap block stays one struct span (never an array of longs). whole and first hold one address
// but mean the struct and its field lo; second points at hi (+8); past is one past the struct.
#include <stdio.h>
#include <stdlib.h>

struct span {
    long lo, hi;
};

int main(void) {
    long *second, *first;
    struct span *whole = malloc(sizeof *whole);
    second = &whole->hi;
    first = &whole->lo;
    struct span *past = whole + 1;
    *first = 3;
    *second = 11;
    printf("%ld %td\n", whole->hi - whole->lo, past - whole);
    free(whole);
    return 0;
}
