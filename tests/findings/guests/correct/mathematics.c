#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int exponent;
    double whole, part = modf(3.75, &whole), mantissa = frexp(48, &exponent);
    float f = sqrtf(2);
    long double l = 1.0L / 3, copy = l;
    if (part < 1 && whole > 2 && exponent == 6 && f > 1 && copy * 3 > 0.5)
        printf("%g %g %.10Lf %d\n", mantissa, pow(f, sin(1)), copy, abs((int)-l));
    return 0;
}
