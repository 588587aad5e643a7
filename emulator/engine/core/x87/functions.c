#include <stddef.h>

#include "emulator/engine/core/x87/stack.h"

// By their second byte.
enum {
    FCHS = 0xe0,
    FABS,
    FTST = 0xe4,
    FXAM,
    FLD1 = 0xe8,
    FLDL2T,
    FLDLN2 = 0xed,
    FLDZ,
    F2XM1 = 0xf0,
    FYL2X,
    FPTAN,
    FPATAN,
    FXTRACT,
    FPREM1,
    FDECSTP,
    FINCSTP,
    FPREM,
    FYL2XP1,
    FSQRT,
    FSINCOS,
    FRNDINT,
    FSCALE,
    FSIN,
    FCOS,
};

enum { SIGN_BIT = 0x8000 };

Float80 x87_round_result(X87Step *step, Real value) {
    static const int precisions[] = {24, 64, 53, 64};
    RealFormat format = REAL_EXTENDED;
    format.precision = precisions[step->x87->control >> 8 & 3];
    return real_to_float80(real_round(value, format, &step->context));
}

// Applies an operation to st(0) and st(other). Precision control does not affect these.
static Float80 compute(X87Step *step, X87Operation *operation, unsigned other) {
    Real a = x87_value(step, 0);
    Real result = x87_apply(operation, a, x87_value(step, other), &step->context);
    return real_to_float80(real_round(result, REAL_EXTENDED, &step->context));
}

static void replace_top(X87Step *step, X87Operation *operation, unsigned other) {
    x87_put(step->x87, 0, compute(step, operation, other));
}

static void combine_and_pop(X87Step *step, X87Operation *operation) {
    x87_put(step->x87, 1, compute(step, operation, 1));
    x87_pop(step->x87);
}

static void replace_and_push(X87Step *step, X87Operation *replacement, X87Operation *pushed) {
    if (x87_holds(step->x87, 7)) {
        x87_push(step, x87_bits(step, 0));
        x87_put(step->x87, 1, x87_stack_fault(step));
        return;
    }
    Float80 first = compute(step, replacement, 0);
    Float80 second = compute(step, pushed, 0);
    x87_put(step->x87, 0, first);
    x87_push(step, second);
}

static Real tangent_companion(Real a, Real b, RealContext *context) {
    (void)b;
    return a.kind == REAL_INFINITE ? x87_invalid(context) : real_from_integer(1);
}

// An angle of 2^63 or more is left as it is, and C2 says so.
static void trigonometric(X87Step *step, X87Operation *replacement, X87Operation *pushed) {
    step->conditions |= X87_C2;
    Real angle = x87_value(step, 0);
    bool overflows = pushed && x87_holds(step->x87, 7);
    if (angle.kind == REAL_FINITE && angle.exponent >= 63 && !overflows)
        step->context.raised |= X87_C2;
    else if (pushed)
        replace_and_push(step, replacement, pushed);
    else
        replace_top(step, replacement, 0);
}

static void change_sign(X87Step *step, uint16_t keep, uint16_t flip) {
    Float80 bits = x87_bits(step, 0);
    if (x87_holds(step->x87, 0))
        bits.sign_exponent = (bits.sign_exponent & keep) ^ flip;
    x87_put(step->x87, 0, bits);
}

static unsigned examine(const X87 *x87) {
    static const unsigned classes[] = {
        [REAL_ZERO] = X87_C3, [REAL_FINITE] = X87_C2, [REAL_INFINITE] = X87_C2 | X87_C0,
        [REAL_NAN] = X87_C0,  [REAL_UNSUPPORTED] = 0,
    };
    Real value = real_from_float80(x87->data[x87_slot(x87, 0)]);
    unsigned sign = value.negative ? X87_C1 : 0;
    if (!x87_holds(x87, 0))
        return sign | X87_C3 | X87_C0;
    return sign | classes[value.kind] | (value.denormal ? X87_C3 : 0);
}

static void push_constant(X87Step *step, Real constant) {
    RealContext silent = {.rounding = step->context.rounding};
    x87_push(step, real_to_float80(real_round(constant, REAL_EXTENDED, &silent)));
}

static void remainder_step(X87Step *step, X87Operation *operation) {
    replace_top(step, operation, 1);
    bool is_nan = x87_value(step, 0).kind == REAL_NAN;
    step->conditions |= is_nan ? X87_C2 : X87_CONDITIONS;
}

void x87_execute_function(X87Step *step, uint8_t modrm) {
    RealContext *context = &step->context;
    switch (modrm) {
    case FCHS: return change_sign(step, UINT16_MAX, SIGN_BIT);
    case FABS: return change_sign(step, SIGN_BIT - 1, 0);
    case FTST: {
        unsigned order = x87_compare(x87_value(step, 0), real_from_integer(0), false, context);
        step->conditions = X87_CONDITIONS;
        context->raised |= order;
        return;
    }
    case FXAM:
        step->conditions = X87_CONDITIONS;
        context->raised |= examine(step->x87);
        return;
    case FLD1:
    case FLDZ: return push_constant(step, real_from_integer(modrm == FLD1));
    case FLDL2T ... FLDLN2: return push_constant(step, real_constant(modrm - FLDL2T));
    case F2XM1: return replace_top(step, x87_exp2_minus_one, 0);
    case FYL2X: return combine_and_pop(step, x87_log2);
    case FYL2XP1: return combine_and_pop(step, x87_log2_of_one_plus);
    case FPATAN: return combine_and_pop(step, x87_arctangent);
    case FXTRACT: return replace_and_push(step, x87_exponent, x87_significand);
    case FPREM: return remainder_step(step, x87_partial_remainder);
    case FPREM1: return remainder_step(step, x87_nearest_remainder);
    case FDECSTP:
    case FINCSTP: return x87_move_top(step->x87, modrm == FINCSTP ? 1 : 7);
    case FSQRT: {
        Real value = x87_value(step, 0);
        Real root = x87_apply(x87_square_root, value, value, context);
        return x87_put(step->x87, 0, x87_round_result(step, root));
    }
    case FRNDINT: return replace_top(step, x87_round_to_integer, 0);
    case FSCALE: return replace_top(step, x87_scale, 1);
    case FSIN: return trigonometric(step, x87_sine, NULL);
    case FCOS: return trigonometric(step, x87_cosine, NULL);
    case FSINCOS: return trigonometric(step, x87_sine, x87_cosine);
    default: return trigonometric(step, x87_tangent, tangent_companion);
    }
}
