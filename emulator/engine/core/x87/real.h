// Software floating point for the x87, so that every build gives the same bits.
//
// A Real is an unpacked number with 128 bits of significand and an exponent that never overflows.
// Operations cut their result to 128 bits and keep whatever they cut as a 1 in the lowest, which is
// all that rounding needs. Only real_round loses precision that the guest can see.
#ifndef MEMWALK_ENGINE_CORE_X87_REAL_H
#define MEMWALK_ENGINE_CORE_X87_REAL_H

#include "emulator/engine/registers.h"

typedef unsigned __int128 Uint128;

#define REAL_BITS(high, low) ((Uint128)UINT64_C(high) << 64 | UINT64_C(low))
#define REAL_TOP_BIT ((Uint128)1 << 127)

typedef enum {
    REAL_ZERO,
    REAL_FINITE,
    REAL_INFINITE,
    REAL_NAN,
    REAL_UNSUPPORTED, // An encoding that only the 8087 and 80287 accepted.
} RealKind;

// A finite one has its top bit set, and is significand * 2^(exponent - 127).
typedef struct {
    Uint128 significand;
    int exponent;
    RealKind kind;
    bool negative;
    bool denormal; // It was, in the format that it came from.
} Real;

// The bits of the status word.
enum {
    X87_INVALID = 1 << 0,
    X87_DENORMAL = 1 << 1,
    X87_ZERO_DIVIDE = 1 << 2,
    X87_OVERFLOW = 1 << 3,
    X87_UNDERFLOW = 1 << 4,
    X87_INEXACT = 1 << 5,
    X87_STACK_FAULT = 1 << 6,
    X87_C0 = 1 << 8,
    X87_C1 = 1 << 9, // After arithmetic: the result was rounded away from zero.
    X87_C2 = 1 << 10,
    X87_C3 = 1 << 14,
};

typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

typedef struct {
    Rounding rounding;
    unsigned raised; // Status bits.
} RealContext;

typedef struct {
    int precision;
    int exponent_bits;
} RealFormat;

#define REAL_SINGLE ((RealFormat){24, 8})
#define REAL_DOUBLE ((RealFormat){53, 11})
#define REAL_EXTENDED ((RealFormat){64, 15})

static inline Real real_special(RealKind kind, bool negative) {
    return (Real){.kind = kind, .negative = negative};
}

static inline Real real_with_sign(Real value, bool negative) {
    value.negative = negative;
    return value;
}

static inline Real real_negate(Real value) {
    return real_with_sign(value, !value.negative);
}

static inline Real real_times_power_of_two(Real value, int power) {
    value.exponent += power;
    return value;
}

// real.c: these take only zeros and finite numbers, and divisors are not zero.
Real real_normalize(bool negative, Uint128 significand, int exponent);
Real real_from_integer(int64_t value);
Real real_add(Real a, Real b);
Real real_multiply(Real a, Real b);
Real real_divide(Real a, Real b);
// Of a number with at most 64 significant bits.
Real real_square_root(Real value);
// The exact remainder after a quotient cut towards zero. Both have at most 126 significant bits.
Real real_remainder(Real a, Real b, uint64_t *low_quotient);
// Also takes infinities. Returns -1, 0 or 1.
int real_compare_magnitudes(Real a, Real b);

// formats.c
Real real_round(Real value, RealFormat format, RealContext *context);
Real real_round_to_integer(Real value, RealContext *context);
// Of a whole number below 2^64.
uint64_t real_magnitude(Real value);
Real real_from_float80(Float80 bits);
Real real_from_ieee(uint64_t bits, RealFormat format);
// These two take a value that is already rounded to the format.
Float80 real_to_float80(Real value);
uint64_t real_to_ieee(Real value, RealFormat format);

// series.c: good to about 120 bits.
typedef enum {
    CONSTANT_LOG2_10,
    CONSTANT_LOG2_E,
    CONSTANT_PI,
    CONSTANT_LOG10_2,
    CONSTANT_LN_2
} RealConstant;

Real real_constant(RealConstant name);
Real real_exp2_minus_one(Real value); // From -1 to 1.
Real real_log2(Real value);           // Above 0.
Real real_log2_of_one_plus(Real value);
Real real_arctangent(Real value); // From 0 to 1.
void real_sine_cosine(Real angle, Real *sine, Real *cosine);

#endif
