// Floating point, on the host's libm.
#include <math.h>

#include "emulator/jvm/natives/natives.h"

static double real(const NativeCall *call, uint32_t slot) {
    return (DoubleBits){.bits = slots_wide(call->arguments + slot)}.real;
}

static uint64_t same_bits(NativeCall *call) {
    return slots_get(call->arguments, call->method->descriptor[1]);
}

// C gives 1 for these two, and Java gives NaN.
static double power(double base, double exponent) {
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

#define FUNCTION(name, result)                                                                     \
    static uint64_t name(NativeCall *call) {                                                       \
        return (DoubleBits){.real = (result)}.bits;                                                \
    }
#define UNARY_FUNCTIONS(each)                                                                      \
    each(sin) each(cos) each(tan) each(asin) each(acos) each(atan) each(log) each(log10)           \
        each(sqrt) each(sinh) each(cosh) each(tanh) each(expm1) each(log1p)
#define DEFINE(name) FUNCTION(native_##name, name(real(call, 0)))
#define LIST(name) {"java/lang/StrictMath", #name, native_##name},

UNARY_FUNCTIONS(DEFINE)
DEFINE(exp)
FUNCTION(native_pow, power(real(call, 0), real(call, 2)))
FUNCTION(native_atan2, atan2(real(call, 0), real(call, 2)))
FUNCTION(native_remainder, remainder(real(call, 0), real(call, 2)))

const Native natives_of_math[] = {
    {"java/lang/Float", "floatToRawIntBits intBitsToFloat", same_bits},
    {"java/lang/Double", "doubleToRawLongBits longBitsToDouble", same_bits},
    {"java/lang/Math", "exp", native_exp},
    {"java/lang/Math", "pow", native_pow},
    {"java/lang/StrictMath", "atan2", native_atan2},
    {"java/lang/StrictMath", "IEEEremainder", native_remainder},
    UNARY_FUNCTIONS(LIST){0},
};
