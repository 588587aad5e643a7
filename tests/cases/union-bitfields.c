// w.bits, w.real and w.part overlap in the same 4 bytes; all are shown and all change on each
// store. After the last store: frac (bits 0-22) = 0, exp (23-30) = 128, sign (31) = 1, real = -2.
#include <stdio.h>

union word {
    unsigned bits;
    float real;
    struct {
        unsigned frac : 23, exp : 8, sign : 1;
    } part;
};

int main(void) {
    union word w;
    w.real = 1.0f;
    printf("%08x exp=%d\n", w.bits, w.part.exp);
    w.part.exp += 1;
    w.part.sign = 1;
    printf("%08x real=%g size=%zu\n", w.bits, w.real, sizeof w);
    return 0;
}
