#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void exact(long double x, long double y) {
    feclearexcept(FE_ALL_EXCEPT);
    printf("%La %La %La %La %La ", x + y, x * y, x / y, sqrtl(x), fmodl(x, y));
    printf("%a %lld %d\n", (double)(x / y), llrintl(x / y), fetestexcept(FE_ALL_EXCEPT));
}

static void approximate(long double x, long double y) {
    printf("%.20Le %.20Le %.20Le ", expl(x / 64), logl(x), log1pl(x / 1024));
    printf("%.20Le %.20Le %.20Le\n", atan2l(y, x), powl(x, y / 8), sinl(x));
}

int main(int argc, char **argv) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 200; i++) {
        long double x = rand() / 4e6L;
        long double y = rand() / -3e7L + 30;
        fesetround(argc > 1 ? FE_TONEAREST : modes[i % 4]);
        (argc > 1 ? approximate : exact)(x, y);
    }
    return 0;
}
