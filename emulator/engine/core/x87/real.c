#include "emulator/engine/core/x87/real.h"

#include <assert.h>

static Uint128 shift_right_sticky(Uint128 bits, int count) {
    if (count >= 128)
        return bits != 0;
    return bits >> count | (bits >> count << count != bits);
}

Real real_normalize(bool negative, Uint128 significand, int exponent) {
    if (!significand)
        return real_special(REAL_ZERO, negative);
    uint64_t high = significand >> 64;
    int shift = high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)significand);
    return (Real){significand << shift, exponent - shift, REAL_FINITE, negative, false};
}

Real real_from_integer(int64_t value) {
    return real_normalize(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 127);
}

int real_compare_magnitudes(Real a, Real b) {
    if (a.kind != b.kind || a.kind != REAL_FINITE)
        return (a.kind > b.kind) - (a.kind < b.kind);
    if (a.exponent != b.exponent)
        return a.exponent < b.exponent ? -1 : 1;
    return (a.significand > b.significand) - (a.significand < b.significand);
}

Real real_add(Real a, Real b) {
    if (real_compare_magnitudes(a, b) < 0)
        return real_add(b, a);
    if (b.kind == REAL_ZERO)
        return a;
    Uint128 larger = shift_right_sticky(a.significand, 1); // Leaves room for the carry.
    Uint128 smaller = shift_right_sticky(b.significand, a.exponent - b.exponent + 1);
    Uint128 sum = a.negative == b.negative ? larger + smaller : larger - smaller;
    return real_normalize(a.negative, sum, a.exponent + 1);
}

Real real_multiply(Real a, Real b) {
    Uint128 a_high = a.significand >> 64;
    Uint128 b_high = b.significand >> 64;
    Uint128 a_low = (uint64_t)a.significand;
    Uint128 b_low = (uint64_t)b.significand;
    Uint128 low = a_low * b_low;
    Uint128 first = a_high * b_low + (low >> 64);
    Uint128 second = a_low * b_high + (uint64_t)first;
    Uint128 high = a_high * b_high + (first >> 64) + (second >> 64);
    bool cut = (uint64_t)second || (uint64_t)low;
    return real_normalize(a.negative != b.negative, high | cut, a.exponent + b.exponent + 1);
}

// dividend * 2^127 / divisor, for the usual divisor that has only 64 bits.
static Uint128 divide_by_word(Uint128 dividend, uint64_t divisor) {
    assert(divisor);
    Uint128 high = dividend / divisor;
    Uint128 rest = (dividend - high * divisor) << 63;
    Uint128 low = rest / divisor;
    return high << 63 | low | (low * divisor != rest);
}

static Uint128 divide_by_bits(Uint128 rest, Uint128 divisor) {
    Uint128 quotient = 0;
    bool carry = false;
    for (int i = 0; i < 128; i++) {
        bool fits = carry || rest >= divisor;
        rest -= fits ? divisor : 0;
        quotient = quotient << 1 | fits;
        carry = rest >> 127;
        rest <<= 1;
    }
    return quotient | (rest || carry);
}

Real real_divide(Real a, Real b) {
    Uint128 quotient = (uint64_t)b.significand ? divide_by_bits(a.significand, b.significand)
                                               : divide_by_word(a.significand, b.significand >> 64);
    return real_normalize(a.negative != b.negative, quotient, a.exponent - b.exponent);
}

Real real_square_root(Real value) {
    enum { ROOT_BITS = 66 }; // Two more than any format keeps.
    int odd = value.exponent & 1;
    Uint128 digits = odd ? value.significand : value.significand >> 1;
    Uint128 root = 0;
    Uint128 rest = 0;
    for (int i = 0; i < ROOT_BITS; i++, digits <<= 2) {
        rest = rest << 2 | digits >> 126;
        Uint128 trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    Uint128 significand = root << (128 - ROOT_BITS) | (rest != 0);
    return real_normalize(value.negative, significand, (value.exponent - odd) / 2);
}

Real real_remainder(Real a, Real b, uint64_t *low_quotient) {
    *low_quotient = 0;
    if (real_compare_magnitudes(a, b) < 0)
        return a;
    Uint128 rest = a.significand >> 1;
    Uint128 divisor = b.significand >> 1;
    for (int place = a.exponent; place >= b.exponent; place--) {
        *low_quotient = *low_quotient << 1 | (rest >= divisor);
        rest = (rest >= divisor ? rest - divisor : rest) << 1;
    }
    return real_normalize(a.negative, rest, b.exponent);
}
