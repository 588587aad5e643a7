#include <complex.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum colour { RED, GREEN, BLUE, NAVY };
enum access { READ = 1, WRITE = 2, RUN = 8 };
enum sign { MINUS = -1, PLUS = 1 };

struct packed {
    int negative : 5;
    unsigned long wide : 50;
    enum colour colour : 2;
    bool flag : 1;
};

int main(void) {
    char letter = 'a', quote = '\'', slash = '\\', tab = '\t', escape = 27, high = -23;
    unsigned char top = 255;
    uint8_t small = 7;
    wchar_t wide = L'w';
    short least_short = SHRT_MIN;
    unsigned most_unsigned = UINT_MAX;
    long least_long = LONG_MIN;
    unsigned long long most = ULLONG_MAX;
    __int128 huge = -((__int128)1 << 100);
    bool yes = true, no = false;
    float tenth = 0.1F, tiny = FLT_TRUE_MIN, endless = -INFINITY, unknown = NAN;
    double third = 1.0 / 3, big = 1e300, negative_zero = -0.0, not_a_number = -NAN;
    long double precise = 1.0L / 3, vast = LDBL_MAX;
    double complex wave = 1.5 - 2.0 * I;
    enum colour named = BLUE, unnamed = 9;
    enum access both = READ | RUN, stray = WRITE | 64, none = 0;
    enum sign minus = MINUS, neither = -5;
    struct packed bits = {-3, 1UL << 49, NAVY, true};
    return 0;
}
