#include "emulator/engine/core/x87/operations.h"

#define QUIET_BIT (REAL_TOP_BIT >> 1)

static bool is_signalling(Real value) {
    return value.kind == REAL_NAN && !(value.significand & QUIET_BIT);
}

static bool either(RealKind kind, Real a, Real b) {
    return a.kind == kind || b.kind == kind;
}

Real x87_invalid(RealContext *context) {
    context->raised |= X87_INVALID;
    return (Real){.significand = REAL_TOP_BIT | QUIET_BIT, .kind = REAL_NAN, .negative = true};
}

static Real zero_divide(bool negative, RealContext *context) {
    context->raised |= X87_ZERO_DIVIDE;
    return real_special(REAL_INFINITE, negative);
}

// Of two NaNs, the one with the larger significand wins, or else the positive one.
static Real propagate_nan(Real a, Real b, RealContext *context) {
    if (is_signalling(a) || is_signalling(b))
        context->raised |= X87_INVALID;
    bool b_wins = a.significand == b.significand ? a.negative : b.significand > a.significand;
    Real result = a.kind != REAL_NAN || (b.kind == REAL_NAN && b_wins) ? b : a;
    result.significand |= QUIET_BIT;
    return result;
}

Real x87_apply(X87Operation *operation, Real a, Real b, RealContext *context) {
    if (either(REAL_UNSUPPORTED, a, b))
        return x87_invalid(context);
    if (either(REAL_NAN, a, b))
        return propagate_nan(a, b, context);
    Real result = operation(a, b, context);
    if ((a.denormal || b.denormal) && !(context->raised & (X87_INVALID | X87_ZERO_DIVIDE)))
        context->raised |= X87_DENORMAL;
    return result;
}

unsigned x87_compare(Real a, Real b, bool quiet, RealContext *context) {
    if (a.kind >= REAL_NAN || b.kind >= REAL_NAN) {
        if (!quiet || either(REAL_UNSUPPORTED, a, b) || is_signalling(a) || is_signalling(b))
            context->raised |= X87_INVALID;
        return X87_C0 | X87_C2 | X87_C3;
    }
    if (a.denormal || b.denormal)
        context->raised |= X87_DENORMAL;
    int order = real_compare_magnitudes(a, b);
    if (order == 0 && (a.negative == b.negative || a.kind == REAL_ZERO))
        return X87_C3;
    bool less = a.negative != b.negative ? a.negative : (order < 0) != a.negative;
    return less ? X87_C0 : 0;
}

Real x87_add(Real a, Real b, RealContext *context) {
    if (a.kind == REAL_INFINITE && b.kind == REAL_INFINITE && a.negative != b.negative)
        return x87_invalid(context);
    if (either(REAL_INFINITE, a, b))
        return a.kind == REAL_INFINITE ? a : b;
    Real sum = real_add(a, b);
    if (sum.kind == REAL_ZERO && a.negative != b.negative)
        sum.negative = context->rounding == ROUND_DOWN;
    return sum;
}

Real x87_subtract(Real a, Real b, RealContext *context) {
    return x87_add(a, real_negate(b), context);
}

Real x87_multiply(Real a, Real b, RealContext *context) {
    if (!either(REAL_INFINITE, a, b))
        return real_multiply(a, b);
    if (either(REAL_ZERO, a, b))
        return x87_invalid(context);
    return real_special(REAL_INFINITE, a.negative != b.negative);
}

Real x87_divide(Real a, Real b, RealContext *context) {
    bool negative = a.negative != b.negative;
    if (a.kind == b.kind && a.kind != REAL_FINITE)
        return x87_invalid(context);
    if (a.kind != REAL_FINITE)
        return real_special(a.kind, negative);
    if (b.kind == REAL_ZERO)
        return zero_divide(negative, context);
    return b.kind == REAL_INFINITE ? real_special(REAL_ZERO, negative) : real_divide(a, b);
}

Real x87_square_root(Real a, Real b, RealContext *context) {
    (void)b;
    if (a.negative && a.kind != REAL_ZERO)
        return x87_invalid(context);
    return a.kind == REAL_FINITE ? real_square_root(a) : a;
}

Real x87_copy(Real a, Real b, RealContext *context) {
    (void)b, (void)context;
    return a;
}

Real x87_round_to_integer(Real a, Real b, RealContext *context) {
    (void)b;
    return real_round_to_integer(a, context);
}

Real x87_scale(Real a, Real b, RealContext *context) {
    enum { BEYOND_RANGE = 17 }; // 2^17 binades take any number out of range.
    if (b.kind == REAL_INFINITE) {
        if (a.kind == (b.negative ? REAL_INFINITE : REAL_ZERO))
            return x87_invalid(context);
        return real_special(b.negative ? REAL_ZERO : REAL_INFINITE, a.negative);
    }
    if (b.kind == REAL_ZERO || b.exponent < 0)
        return a;
    int power = b.exponent >= BEYOND_RANGE ? 1 << BEYOND_RANGE : (int)real_magnitude(b);
    return real_times_power_of_two(a, b.negative ? -power : power);
}

Real x87_exponent(Real a, Real b, RealContext *context) {
    (void)b;
    if (a.kind == REAL_ZERO)
        return zero_divide(true, context);
    return a.kind == REAL_FINITE ? real_from_integer(a.exponent) : real_with_sign(a, false);
}

Real x87_significand(Real a, Real b, RealContext *context) {
    (void)b, (void)context;
    return real_times_power_of_two(a, -a.exponent);
}

static Real reduce(Real a, Real b, bool to_nearest, RealContext *context) {
    if (a.kind == REAL_INFINITE || b.kind == REAL_ZERO)
        return x87_invalid(context);
    if (a.kind == REAL_ZERO || b.kind == REAL_INFINITE)
        return a;
    uint64_t quotient;
    int gap = a.exponent - b.exponent;
    if (gap >= 64) {
        // One instruction closes 32 to 63 bits of a wide gap, and asks to be repeated.
        context->raised |= X87_C2;
        return real_remainder(a, real_times_power_of_two(b, gap - (gap % 32 + 32)), &quotient);
    }
    Real rest = real_remainder(a, b, &quotient);
    int order = real_compare_magnitudes(real_times_power_of_two(rest, 1), b);
    if (to_nearest && (order > 0 || (order == 0 && (quotient & 1)))) {
        rest = real_add(rest, real_with_sign(b, !a.negative));
        quotient++;
    }
    context->raised |= (quotient & 1 ? X87_C1 : 0) | (quotient & 2 ? X87_C3 : 0);
    context->raised |= quotient & 4 ? X87_C0 : 0;
    return rest;
}

Real x87_partial_remainder(Real a, Real b, RealContext *context) {
    return reduce(a, b, false, context);
}

Real x87_nearest_remainder(Real a, Real b, RealContext *context) {
    return reduce(a, b, true, context);
}

// The hardware calls a transcendental result inexact even where it happens to be exact.
static Real approximate(Real value, RealContext *context) {
    if (value.kind != REAL_FINITE)
        return value;
    RealContext nearest = {0};
    Float80 bits = real_to_float80(real_round(value, REAL_EXTENDED, &nearest));
    bool tiny = !(bits.significand >> 63);
    context->raised |= X87_INEXACT | (tiny ? X87_UNDERFLOW : 0);
    return value;
}

Real x87_exp2_minus_one(Real a, Real b, RealContext *context) {
    (void)b;
    if (a.kind != REAL_FINITE)
        return a.kind == REAL_INFINITE && a.negative ? real_from_integer(-1) : a;
    bool in_range = real_compare_magnitudes(a, real_from_integer(1)) <= 0;
    return approximate(in_range ? real_exp2_minus_one(a) : a, context);
}

typedef enum { SINE, COSINE, TANGENT } Ratio;

static Real trigonometric(Ratio ratio, Real angle, RealContext *context) {
    if (angle.kind == REAL_INFINITE)
        return x87_invalid(context);
    if (angle.kind == REAL_ZERO)
        return ratio == COSINE ? real_from_integer(1) : angle;
    Real sine;
    Real cosine;
    real_sine_cosine(angle, &sine, &cosine);
    if (ratio == TANGENT)
        return approximate(real_divide(sine, cosine), context);
    return approximate(ratio == SINE ? sine : cosine, context);
}

Real x87_sine(Real a, Real b, RealContext *context) {
    (void)b;
    return trigonometric(SINE, a, context);
}

Real x87_cosine(Real a, Real b, RealContext *context) {
    (void)b;
    return trigonometric(COSINE, a, context);
}

Real x87_tangent(Real a, Real b, RealContext *context) {
    (void)b;
    return trigonometric(TANGENT, a, context);
}

Real x87_log2(Real a, Real b, RealContext *context) {
    if (a.kind == REAL_ZERO && b.kind == REAL_FINITE)
        return zero_divide(!b.negative, context);
    if (a.kind == REAL_ZERO)
        return x87_multiply(real_special(REAL_INFINITE, true), b, context);
    if (a.negative)
        return x87_invalid(context);
    Real logarithm = a.kind == REAL_FINITE ? real_log2(a) : a;
    if (logarithm.kind == REAL_ZERO)
        logarithm.negative = false;
    return approximate(x87_multiply(logarithm, b, context), context);
}

Real x87_log2_of_one_plus(Real a, Real b, RealContext *context) {
    if (a.negative && real_compare_magnitudes(a, real_from_integer(1)) >= 0)
        return a.kind == REAL_INFINITE ? x87_invalid(context) : approximate(a, context);
    Real logarithm = a.kind == REAL_FINITE ? real_log2_of_one_plus(a) : a;
    return approximate(x87_multiply(logarithm, b, context), context);
}

// Of a point in the first quadrant that is no steeper than the diagonal.
static Real shallow_angle(Real x, Real y) {
    if (y.kind == REAL_INFINITE)
        return real_times_power_of_two(real_constant(CONSTANT_PI), -2);
    if (y.kind == REAL_ZERO || x.kind == REAL_INFINITE)
        return real_special(REAL_ZERO, false);
    return real_arctangent(real_with_sign(real_divide(y, x), false));
}

Real x87_arctangent(Real a, Real b, RealContext *context) {
    Real pi = real_constant(CONSTANT_PI);
    Real angle = real_compare_magnitudes(b, a) <= 0
                     ? shallow_angle(a, b)
                     : real_add(real_times_power_of_two(pi, -1), real_negate(shallow_angle(b, a)));
    if (a.negative)
        angle = real_add(pi, real_negate(angle));
    return approximate(real_with_sign(angle, b.negative), context);
}
