#include <string.h>

#include "emulator/engine/core/x87/stack.h"

enum { DECIMAL_BYTES = 9, DECIMAL_SIGN = 0x80 };
#define DECIMAL_MAX UINT64_C(999999999999999999)

Float80 x87_read_float80(const uint8_t *bytes) {
    Float80 bits = {0};
    memcpy(&bits.significand, bytes, 8);
    memcpy(&bits.sign_exponent, bytes + 8, 2);
    return bits;
}

void x87_write_float80(uint8_t *bytes, Float80 bits) {
    memcpy(bytes, &bits.significand, 8);
    memcpy(bytes + 8, &bits.sign_exponent, 2);
}

static RealFormat format_of(unsigned size) {
    return size == 4 ? REAL_SINGLE : REAL_DOUBLE;
}

static Real read_decimal(const uint8_t *bytes) {
    int64_t number = 0;
    for (int i = DECIMAL_BYTES; i-- > 0;)
        number = (number * 10 + (bytes[i] >> 4)) * 10 + (bytes[i] & 15);
    return real_with_sign(real_from_integer(number), bytes[DECIMAL_BYTES] & DECIMAL_SIGN);
}

Real x87_read_operand(const uint8_t *bytes, X87OperandKind kind, unsigned size) {
    if (kind == OPERAND_DECIMAL)
        return read_decimal(bytes);
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    if (kind == OPERAND_FLOAT)
        return real_from_ieee(bits, format_of(size));
    unsigned spare = 64 - 8 * size;
    return real_from_integer((int64_t)(bits << spare) >> spare);
}

// False, with only the invalid exception raised, if it rounds to more than `limit`.
static bool whole_magnitude(Real value, uint64_t limit, RealContext *context, uint64_t *magnitude) {
    RealContext trial = *context;
    Real whole = real_round_to_integer(value, &trial);
    if (whole.kind > REAL_FINITE || whole.exponent > 63 || real_magnitude(whole) > limit) {
        x87_invalid(context);
        return false;
    }
    *context = trial;
    *magnitude = real_magnitude(whole);
    return true;
}

static void write_decimal(uint8_t *bytes, Real value, RealContext *context) {
    uint64_t number;
    if (!whole_magnitude(value, DECIMAL_MAX, context, &number)) {
        x87_write_float80(bytes, real_to_float80(x87_invalid(context)));
        return;
    }
    for (int i = 0; i < DECIMAL_BYTES; i++, number /= 100)
        bytes[i] = number / 10 % 10 << 4 | number % 10;
    bytes[DECIMAL_BYTES] = value.negative ? DECIMAL_SIGN : 0;
}

static uint64_t integer_bits(Real value, unsigned size, RealContext *context) {
    uint64_t indefinite = UINT64_C(1) << (8 * size - 1);
    uint64_t magnitude;
    if (!whole_magnitude(value, indefinite - !value.negative, context, &magnitude))
        return indefinite;
    return value.negative ? -magnitude : magnitude;
}

static uint64_t float_bits(Real value, RealFormat format, RealContext *context) {
    value.denormal = false; // Storing one is no exception.
    Real quiet = x87_apply(x87_copy, value, value, context);
    return real_to_ieee(real_round(quiet, format, context), format);
}

void x87_write_operand(uint8_t *bytes, X87OperandKind kind, unsigned size, Real value,
                       RealContext *context) {
    if (kind == OPERAND_DECIMAL) {
        write_decimal(bytes, value, context);
        return;
    }
    uint64_t bits = kind == OPERAND_FLOAT ? float_bits(value, format_of(size), context)
                                          : integer_bits(value, size, context);
    memcpy(bytes, &bits, size);
}
