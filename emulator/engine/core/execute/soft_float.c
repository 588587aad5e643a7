#include "emulator/engine/core/execute/soft_float.h"

#include <math.h>

typedef unsigned __int128 Wide;
typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TOWARD_ZERO } Rounding;
typedef enum { CLASS_ZERO, CLASS_FINITE, CLASS_INFINITE, CLASS_NAN } FloatClass;

// A finite number is significand * 2^(exponent - 63), with the significand's top bit set. A NaN
// keeps its fraction at the top of the significand.
typedef struct {
    FloatClass class;
    bool negative;
    bool denormal;
    int exponent;
    uint64_t significand;
} Number;

static const uint64_t TOP_BIT = 1ULL << 63;

static unsigned fraction_bits(unsigned size) {
    return size == 8 ? 52 : 23;
}

static int bias(unsigned size) {
    return size == 8 ? 1023 : 127;
}

static uint64_t signed_zero(bool negative, unsigned size) {
    return negative ? TOP_BIT >> spare_bits(size) : 0;
}

static uint64_t infinity(bool negative, unsigned size) {
    return signed_zero(negative, size) | (uint64_t)(2 * bias(size) + 1) << fraction_bits(size);
}

static Rounding rounding(const FloatContext *context) {
    return (context->mxcsr & MXCSR_ROUNDING) >> MXCSR_ROUNDING_SHIFT;
}

static Number unpack(const FloatContext *context, uint64_t bits, unsigned size) {
    uint64_t fraction = bits << (64 - fraction_bits(size));
    int field = bits >> fraction_bits(size) & (2 * bias(size) + 1);
    bool negative = bits >> (8 * size - 1) & 1;
    if (field == 2 * bias(size) + 1)
        return (Number){fraction ? CLASS_NAN : CLASS_INFINITE, negative, false, 0, fraction};
    if (field)
        return (Number){CLASS_FINITE, negative, false, field - bias(size), TOP_BIT | fraction >> 1};
    if (!fraction || context->mxcsr & MXCSR_DENORMALS_ARE_ZERO)
        return (Number){.class = CLASS_ZERO, .negative = negative};
    int zeros = __builtin_clzll(fraction);
    return (Number){CLASS_FINITE, negative, true, -bias(size) - zeros, fraction << zeros};
}

// Bits shifted out stick to the lowest one, so that rounding still sees them.
static uint64_t shift_sticky(uint64_t value, unsigned count) {
    if (count >= 64)
        return value != 0;
    return value >> count | ((value & ((1ULL << count) - 1)) != 0);
}

// `rest` is the fraction of a unit, in 64 bits, that lies below `kept`.
static bool rounds_away(Rounding mode, bool negative, uint64_t kept, uint64_t rest) {
    if (mode == ROUND_NEAREST)
        return rest > TOP_BIT || (rest == TOP_BIT && kept & 1);
    return rest && mode == (negative ? ROUND_DOWN : ROUND_UP);
}

static uint64_t round_significand(Rounding mode, bool negative, uint64_t significand,
                                  unsigned precision) {
    uint64_t kept = significand >> (64 - precision);
    return kept + rounds_away(mode, negative, kept, significand << precision);
}

static uint64_t pack(FloatContext *context, bool negative, int exponent, uint64_t significand,
                     unsigned size) {
    Rounding mode = rounding(context);
    unsigned precision = fraction_bits(size) + 1;
    int zeros = __builtin_clzll(significand), field = exponent - zeros + bias(size);
    significand <<= zeros;
    // x86 judges tininess after rounding.
    bool tiny =
        field + (int)(round_significand(mode, negative, significand, precision) >> precision) < 1;
    bool underflow_traps = !(context->mxcsr >> MXCSR_MASKS_SHIFT & MXCSR_UNDERFLOW);
    if (tiny && context->mxcsr & MXCSR_FLUSH_TO_ZERO) {
        context->raised |= MXCSR_UNDERFLOW | MXCSR_INEXACT;
        return signed_zero(negative, size);
    }
    if (field < 1) {
        significand = shift_sticky(significand, 1 - field);
        field = 1;
    }
    bool inexact = significand << precision != 0;
    context->raised |= (inexact ? MXCSR_INEXACT : 0) |
                       (tiny && (inexact || underflow_traps) ? MXCSR_UNDERFLOW : 0);
    // The significand's leading bit, or a carry out of it, adds to the exponent.
    uint64_t magnitude = ((uint64_t)(field - 1) << fraction_bits(size)) +
                         round_significand(mode, negative, significand, precision);
    if (field <= 2 * bias(size) && magnitude < infinity(false, size))
        return signed_zero(negative, size) | magnitude;
    context->raised |= MXCSR_OVERFLOW | MXCSR_INEXACT;
    return infinity(negative, size) - !rounds_away(mode, negative, 0, UINT64_MAX);
}

static uint64_t quiet_nan(Number nan, unsigned size) {
    return infinity(nan.negative, size) | (nan.significand | TOP_BIT) >> (64 - fraction_bits(size));
}

static uint64_t repack(FloatContext *context, Number number, unsigned size) {
    switch (number.class) {
    case CLASS_ZERO: return signed_zero(number.negative, size);
    case CLASS_INFINITE: return infinity(number.negative, size);
    case CLASS_NAN: return quiet_nan(number, size);
    default: return pack(context, number.negative, number.exponent, number.significand, size);
    }
}

static uint64_t invalid(FloatContext *context, unsigned size) {
    context->raised |= MXCSR_INVALID;
    return quiet_nan((Number){.negative = true}, size);
}

static bool is_signalling(Number number) {
    return number.class == CLASS_NAN && !(number.significand & TOP_BIT);
}

// Raises what the operands alone call for, and returns whether either is a NaN.
static bool check_operands(FloatContext *context, Number left, Number right) {
    bool has_nan = left.class == CLASS_NAN || right.class == CLASS_NAN;
    if (is_signalling(left) || is_signalling(right))
        context->raised |= MXCSR_INVALID;
    if (!has_nan && (left.denormal || right.denormal))
        context->raised |= MXCSR_DENORMAL;
    return has_nan;
}

static bool is_smaller(Number left, Number right) {
    if (left.class != right.class)
        return left.class < right.class;
    return left.exponent != right.exponent ? left.exponent < right.exponent
                                           : left.significand < right.significand;
}

static uint64_t add(FloatContext *context, Number left, Number right, unsigned size) {
    Number large = is_smaller(left, right) ? right : left;
    Number small = is_smaller(left, right) ? left : right;
    bool opposed = left.negative != right.negative;
    if (opposed && !is_smaller(small, large))
        return large.class == CLASS_INFINITE ? invalid(context, size)
                                             : signed_zero(rounding(context) == ROUND_DOWN, size);
    if (large.class == CLASS_INFINITE || small.class == CLASS_ZERO)
        return repack(context, large, size);
    uint64_t first = large.significand >> 1;
    uint64_t second = shift_sticky(small.significand, 1 + large.exponent - small.exponent);
    return pack(context, large.negative, large.exponent + 1,
                opposed ? first - second : first + second, size);
}

static uint64_t multiply(FloatContext *context, Number left, Number right, unsigned size) {
    bool negative = left.negative != right.negative;
    bool has_zero = left.class == CLASS_ZERO || right.class == CLASS_ZERO;
    if (left.class == CLASS_INFINITE || right.class == CLASS_INFINITE)
        return has_zero ? invalid(context, size) : infinity(negative, size);
    if (has_zero)
        return signed_zero(negative, size);
    Wide product = (Wide)left.significand * right.significand;
    return pack(context, negative, left.exponent + right.exponent + 1,
                (uint64_t)(product >> 64) | ((uint64_t)product != 0), size);
}

static uint64_t divide(FloatContext *context, Number left, Number right, unsigned size) {
    bool negative = left.negative != right.negative;
    if (left.class == right.class && left.class != CLASS_FINITE)
        return invalid(context, size);
    if (left.class == CLASS_FINITE && right.class == CLASS_ZERO)
        context->raised = MXCSR_DIVIDE_BY_ZERO; // It outranks a denormal operand.
    if (left.class != right.class)
        return left.class > right.class ? infinity(negative, size) : signed_zero(negative, size);
    Wide dividend = (Wide)left.significand << 63;
    uint64_t quotient = dividend / right.significand;
    return pack(context, negative, left.exponent - right.exponent,
                quotient | ((Wide)quotient * right.significand != dividend), size);
}

FloatOrder soft_float_order(FloatContext *context, uint64_t left, uint64_t right, unsigned size,
                            bool quiet_nan_is_invalid) {
    Number first = unpack(context, left, size), second = unpack(context, right, size);
    if (check_operands(context, first, second)) {
        context->raised |= quiet_nan_is_invalid ? MXCSR_INVALID : 0;
        return ORDER_NONE;
    }
    bool same_magnitude = !is_smaller(first, second) && !is_smaller(second, first);
    if (same_magnitude && (first.negative == second.negative || first.class == CLASS_ZERO))
        return ORDER_EQUAL;
    if (first.negative != second.negative)
        return first.negative ? ORDER_LESS : ORDER_GREATER;
    return is_smaller(first, second) != first.negative ? ORDER_LESS : ORDER_GREATER;
}

// Ties and NaNs go to the right operand.
static uint64_t choose(FloatContext *context, FloatOrder wanted, uint64_t left, uint64_t right,
                       unsigned size) {
    uint64_t chosen = soft_float_order(context, left, right, size, true) == wanted ? left : right;
    Number number = unpack(context, chosen, size);
    return number.class == CLASS_ZERO ? signed_zero(number.negative, size)
                                      : chosen & size_mask(size);
}

uint64_t soft_float_binary(FloatContext *context, FloatFunction function, uint64_t left,
                           uint64_t right, unsigned size) {
    if (function >= FLOAT_MINIMUM)
        return choose(context, function == FLOAT_MINIMUM ? ORDER_LESS : ORDER_GREATER, left, right,
                      size);
    Number first = unpack(context, left, size), second = unpack(context, right, size);
    if (check_operands(context, first, second))
        return quiet_nan(first.class == CLASS_NAN ? first : second, size);
    second.negative ^= function == FLOAT_SUBTRACT;
    return function == FLOAT_MULTIPLY ? multiply(context, first, second, size)
           : function == FLOAT_DIVIDE ? divide(context, first, second, size)
                                      : add(context, first, second, size);
}

uint64_t soft_float_root(FloatContext *context, uint64_t value, unsigned size) {
    Number number = unpack(context, value, size);
    if (number.negative && (number.class == CLASS_FINITE || number.class == CLASS_INFINITE))
        return invalid(context, size);
    check_operands(context, number, number);
    if (number.class != CLASS_FINITE)
        return repack(context, number, size);
    // A root of 56 bits, from the host's estimate, which is off by a few units at most.
    int odd = number.exponent & 1;
    Wide square = (Wide)number.significand << (47 + odd);
    uint64_t root = (uint64_t)sqrt((double)number.significand * (double)(1ULL << (47 + odd)));
    while ((Wide)root * root > square)
        root--;
    while ((Wide)(root + 1) * (root + 1) <= square)
        root++;
    return pack(context, false, (number.exponent - odd) / 2,
                root << 8 | ((Wide)root * root != square), size);
}

uint64_t soft_float_resize(FloatContext *context, uint64_t value, unsigned size,
                           unsigned new_size) {
    Number number = unpack(context, value, size);
    check_operands(context, number, number);
    return repack(context, number, new_size);
}

uint64_t soft_float_from_integer(FloatContext *context, int64_t value, unsigned size) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return value ? pack(context, value < 0, 63, magnitude, size) : 0;
}

uint64_t soft_float_to_integer(FloatContext *context, uint64_t value, unsigned size,
                               unsigned integer_size, bool truncates) {
    Number number = unpack(context, value, size);
    uint64_t indefinite = signed_zero(true, integer_size);
    if (number.class == CLASS_ZERO)
        return 0;
    if (number.class == CLASS_FINITE && number.exponent < 64) {
        int exponent = number.exponent;
        uint64_t whole = exponent < 0 ? 0 : number.significand >> (63 - exponent);
        uint64_t rest = exponent < 0 ? shift_sticky(number.significand, -1 - exponent)
                                     : number.significand << exponent << 1;
        whole += !truncates && rounds_away(rounding(context), number.negative, whole, rest);
        if (whole < indefinite + number.negative) {
            context->raised |= rest ? MXCSR_INEXACT : 0;
            return (number.negative ? -whole : whole) & size_mask(integer_size);
        }
    }
    context->raised |= MXCSR_INVALID;
    return indefinite;
}
