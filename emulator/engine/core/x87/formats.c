// Rounding, and the encodings of the three formats.
#include "emulator/engine/core/x87/real.h"

static int bias(RealFormat format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

static bool directed_away(Rounding rounding, bool negative) {
    return rounding == (negative ? ROUND_DOWN : ROUND_UP);
}

// Keeps the top `keep` bits, which may be none or fewer than none.
static Real round_to_bits(Real value, int keep, RealContext *context) {
    Uint128 kept = keep > 0 ? value.significand >> (128 - keep) : 0;
    Uint128 cut = keep >= 0 ? value.significand << keep : 1;
    if (!cut)
        return value;
    bool away = context->rounding == ROUND_NEAREST
                    ? cut > REAL_TOP_BIT || (cut == REAL_TOP_BIT && (kept & 1))
                    : directed_away(context->rounding, value.negative);
    context->raised |= X87_INEXACT | (away ? X87_C1 : 0);
    return real_normalize(value.negative, kept + away, value.exponent + 128 - keep);
}

static Real overflow(bool negative, RealFormat format, RealContext *context) {
    context->raised = (context->raised & ~X87_C1) | X87_OVERFLOW | X87_INEXACT;
    if (context->rounding != ROUND_NEAREST && !directed_away(context->rounding, negative))
        return real_normalize(negative, ~(Uint128)0 << (128 - format.precision), bias(format));
    context->raised |= X87_C1;
    return real_special(REAL_INFINITE, negative);
}

Real real_round(Real value, RealFormat format, RealContext *context) {
    if (value.kind != REAL_FINITE)
        return value;
    int lowest = 1 - bias(format);
    if (value.exponent >= lowest) {
        Real rounded = round_to_bits(value, format.precision, context);
        return rounded.exponent > bias(format) ? overflow(value.negative, format, context)
                                               : rounded;
    }
    // A result is tiny if it stays below the normal range when rounded as a normal number.
    RealContext trial = {.rounding = context->rounding};
    bool tiny = round_to_bits(value, format.precision, &trial).exponent < lowest;
    trial.raised = 0;
    Real rounded = round_to_bits(value, format.precision - (lowest - value.exponent), &trial);
    context->raised |= trial.raised | (tiny && trial.raised ? X87_UNDERFLOW : 0);
    return rounded;
}

Real real_round_to_integer(Real value, RealContext *context) {
    if (value.kind != REAL_FINITE || value.exponent >= 127)
        return value;
    return round_to_bits(value, value.exponent + 1, context);
}

uint64_t real_magnitude(Real value) {
    return value.kind == REAL_FINITE ? value.significand >> (127 - value.exponent) : 0;
}

// `significand` has its integer bit on top.
static Real unpack(bool negative, int biased, uint64_t significand, RealFormat format) {
    Uint128 wide = (Uint128)significand << 64;
    if (biased && !(significand >> 63))
        return real_special(REAL_UNSUPPORTED, negative);
    if (biased == 2 * bias(format) + 1)
        return (Real){wide, 0, significand << 1 ? REAL_NAN : REAL_INFINITE, negative, false};
    Real value = real_normalize(negative, wide, (biased ? biased : 1) - bias(format));
    value.denormal = !biased && significand;
    return value;
}

Real real_from_float80(Float80 bits) {
    return unpack(bits.sign_exponent >> 15, bits.sign_exponent & 0x7fff, bits.significand,
                  REAL_EXTENDED);
}

Real real_from_ieee(uint64_t bits, RealFormat format) {
    int biased = (int)(bits >> (format.precision - 1)) & (2 * bias(format) + 1);
    uint64_t fraction = bits << (65 - format.precision) >> 1;
    bool negative = bits >> (format.precision - 1 + format.exponent_bits) & 1;
    return unpack(negative, biased, fraction | (uint64_t)(biased != 0) << 63, format);
}

// Returns the biased exponent.
static int pack(Real value, RealFormat format, uint64_t *significand) {
    *significand = value.kind == REAL_INFINITE ? UINT64_C(1) << 63 : value.significand >> 64;
    if (value.kind != REAL_FINITE)
        return value.kind == REAL_ZERO ? 0 : 2 * bias(format) + 1;
    int biased = value.exponent + bias(format);
    if (biased > 0)
        return biased;
    *significand >>= 1 - biased;
    return 0;
}

Float80 real_to_float80(Real value) {
    Float80 bits = {0};
    bits.sign_exponent = pack(value, REAL_EXTENDED, &bits.significand) | value.negative << 15;
    return bits;
}

uint64_t real_to_ieee(Real value, RealFormat format) {
    uint64_t significand;
    uint64_t head = pack(value, format, &significand) | value.negative << format.exponent_bits;
    return head << (format.precision - 1) | significand << 1 >> (65 - format.precision);
}
