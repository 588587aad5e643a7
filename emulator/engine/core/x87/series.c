// The transcendental functions, as power series. They come out correctly rounded in all but the
// rarest cases; processors promise only to be within one unit of the last place.
#include "emulator/engine/core/x87/real.h"

// Terms this many bits below the sum change nothing that rounding to 64 bits can see.
enum { SERIES_BITS = 100 };

Real real_constant(RealConstant name) {
    static const Real constants[] = {
        [CONSTANT_LOG2_10] = {REAL_BITS(0xd49a784bcd1b8afe, 0x492bf6ff4dafdb4d), 1, REAL_FINITE,
                              false, false},
        [CONSTANT_LOG2_E] = {REAL_BITS(0xb8aa3b295c17f0bb, 0xbe87fed0691d3e89), 0, REAL_FINITE,
                             false, false},
        [CONSTANT_PI] = {REAL_BITS(0xc90fdaa22168c234, 0xc4c6628b80dc1cd1), 1, REAL_FINITE, false,
                         false},
        [CONSTANT_LOG10_2] = {REAL_BITS(0x9a209a84fbcff798, 0x8f8959ac0b7c9179), -2, REAL_FINITE,
                              false, false},
        [CONSTANT_LN_2] = {REAL_BITS(0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af), -1, REAL_FINITE,
                           false, false},
    };
    return constants[name];
}

static Real over(Real value, int divisor) {
    return real_divide(value, real_from_integer(divisor));
}

static Real plus(Real value, int addend) {
    return real_add(value, real_from_integer(addend));
}

// Adds the term, and tells whether later ones can still matter.
static bool accumulate(Real *sum, Real term) {
    *sum = real_add(*sum, term);
    return term.kind != REAL_ZERO && term.exponent > sum->exponent - SERIES_BITS;
}

// The sum of x * ratio^k / (2k + 1): atanh for a ratio of x squared, atan for its negative.
static Real odd_series(Real x, Real ratio) {
    Real sum = x;
    for (int n = 3;; n += 2) {
        x = real_multiply(x, ratio);
        if (!accumulate(&sum, over(x, n)))
            return sum;
    }
}

// The series of sine (from the term of degree 1) or cosine (from that of degree 0).
static Real alternating_series(Real term, int degree, Real x) {
    Real ratio = real_negate(real_multiply(x, x));
    Real sum = term;
    do {
        degree += 2;
        term = over(real_multiply(term, ratio), degree * (degree - 1));
    } while (accumulate(&sum, term));
    return sum;
}

Real real_exp2_minus_one(Real value) {
    if (value.exponent == 0)
        return value.negative ? real_times_power_of_two(value, -1) : value;
    Real x = real_multiply(value, real_constant(CONSTANT_LN_2));
    Real sum = x;
    Real term = x;
    for (int n = 2;; n++) {
        term = over(real_multiply(term, x), n);
        if (!accumulate(&sum, term))
            return sum;
    }
}

// Converges quickly for a value within about 0.5 of zero.
static Real log2_near_one(Real excess) {
    Real x = real_divide(excess, plus(excess, 2));
    Real natural = real_times_power_of_two(odd_series(x, real_multiply(x, x)), 1);
    return real_multiply(natural, real_constant(CONSTANT_LOG2_E));
}

Real real_log2(Real value) {
    int power = value.exponent + (int)(value.significand >> 126 & 1);
    return plus(log2_near_one(plus(real_times_power_of_two(value, -power), -1)), power);
}

Real real_log2_of_one_plus(Real value) {
    return value.exponent < -1 ? log2_near_one(value) : real_log2(plus(value, 1));
}

static Real arctangent_near_zero(Real x) {
    return odd_series(x, real_negate(real_multiply(x, x)));
}

Real real_arctangent(Real value) {
    if (value.exponent < -1)
        return arctangent_near_zero(value);
    Real from_one = arctangent_near_zero(real_divide(plus(value, -1), plus(value, 1)));
    return real_add(real_times_power_of_two(real_constant(CONSTANT_PI), -2), from_one);
}

void real_sine_cosine(Real angle, Real *sine, Real *cosine) {
    // The hardware reduces its argument by a pi of only 66 bits, and programs can see that.
    Real quarter_turn = real_times_power_of_two(real_constant(CONSTANT_PI), -1);
    quarter_turn.significand &= ~(Uint128)0 << (128 - 66);
    uint64_t quarters;
    Real x = real_remainder(real_with_sign(angle, false), quarter_turn, &quarters);
    if (real_compare_magnitudes(real_times_power_of_two(x, 1), quarter_turn) > 0) {
        x = real_add(x, real_negate(quarter_turn));
        quarters++;
    }
    Real odd = alternating_series(x, 1, x);
    Real even = alternating_series(real_from_integer(1), 0, x);
    *sine = quarters & 1 ? even : odd;
    *cosine = quarters & 1 ? odd : even;
    sine->negative ^= (quarters >> 1 & 1) ^ angle.negative;
    cosine->negative ^= (quarters + 1) >> 1 & 1;
}
