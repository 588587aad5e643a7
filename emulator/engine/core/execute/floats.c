// SSE floating point: on the host's unit for ordinary numbers, and in integers for everything else.
#include "emulator/engine/core/execute/floats.h"

#include <math.h>

#include "emulator/engine/core/execute/execute.h"
#include "emulator/engine/core/flags.h"

static double to_host(uint64_t bits, unsigned size) {
    Xmm number = {.u64 = {bits}};
    return size == 8 ? number.f64[0] : number.f32[0];
}

// A double has so many more bits than a single that rounding twice does no harm here.
static uint64_t from_host(double value, unsigned size) {
    Xmm number = {0};
    if (size == 8)
        number.f64[0] = value;
    else
        number.f32[0] = (float)value;
    return number.u64[0];
}

static bool compute_on_host(const Op *op, uint64_t left, uint64_t right, uint64_t *result) {
    unsigned size = op->size;
    if (!float_is_ordinary(left, size) || !float_is_ordinary(right, size))
        return false;
    double first = to_host(left, size), second = to_host(right, size);
    switch (op->detail) {
    case FLOAT_ADD: *result = from_host(first + second, size); return true;
    case FLOAT_SUBTRACT: *result = from_host(first - second, size); return true;
    case FLOAT_MULTIPLY: *result = from_host(first * second, size); return true;
    case FLOAT_DIVIDE: *result = from_host(first / second, size); return second != 0;
    case FLOAT_ROOT: *result = from_host(sqrt(fabs(second)), size); return second > 0;
    default: return false;
    }
}

static uint64_t compare(FloatContext *context, const Op *op, uint64_t left, uint64_t right) {
    static const uint8_t ACCEPTED[] = {1 << ORDER_EQUAL, 1 << ORDER_LESS,
                                       1 << ORDER_LESS | 1 << ORDER_EQUAL, 1 << ORDER_NONE};
    unsigned predicate = op->constant & 3;
    FloatOrder order =
        soft_float_order(context, left, right, op->size, predicate == 1 || predicate == 2);
    return (ACCEPTED[predicate] >> order & 1) != op->constant >> 2 ? size_mask(op->size) : 0;
}

// Processors give only an estimate, each its own. These raise nothing and ignore MXCSR.
static uint64_t reciprocal(uint64_t value, bool of_root) {
    const uint32_t all_masked = 0x3f << MXCSR_MASKS_SHIFT;
    FloatContext context = {all_masked | MXCSR_DENORMALS_ARE_ZERO | MXCSR_FLUSH_TO_ZERO, 0};
    value = of_root ? soft_float_root(&context, value, 4) : value;
    return soft_float_binary(&context, FLOAT_DIVIDE, from_host(1, 4), value, 4);
}

static uint64_t compute_exactly(FloatContext *context, const Op *op, uint64_t left,
                                uint64_t right) {
    unsigned size = op->size, result_size = op->constant;
    switch (op->detail) {
    case FLOAT_COMPARE: return compare(context, op, left, right);
    case FLOAT_ROOT: return soft_float_root(context, right, size);
    case FLOAT_RECIPROCAL: return reciprocal(right, false);
    case FLOAT_RECIPROCAL_ROOT: return reciprocal(right, true);
    case FLOAT_RESIZE: return soft_float_resize(context, right, size, result_size);
    case FLOAT_FROM_INTEGER:
        return soft_float_from_integer(context, sign_extend(right, size), result_size);
    case FLOAT_TO_INTEGER: return soft_float_to_integer(context, right, size, result_size, false);
    case FLOAT_TRUNCATE: return soft_float_to_integer(context, right, size, result_size, true);
    default: return soft_float_binary(context, op->detail, left, right, size);
    }
}

// False if the program has unmasked one of the exceptions, which Linux turns into SIGFPE.
static bool raise_exceptions(Cpu *cpu, FloatContext context) {
    cpu->engine.registers.mxcsr |= context.raised;
    bool traps = context.raised & ~(context.mxcsr >> MXCSR_MASKS_SHIFT);
    if (traps)
        cpu_stop_at_instruction(cpu, STOP_ARITHMETIC);
    return !traps;
}

void execute_float(Cpu *cpu, const Op *op) {
    uint64_t left = cpu->slots[op->left], right = cpu->slots[op->right], result;
    FloatContext context = {cpu->engine.registers.mxcsr, 0};
    if ((context.mxcsr & MXCSR_ORDINARY_MASK) != MXCSR_ORDINARY ||
        !compute_on_host(op, left, right, &result))
        result = compute_exactly(&context, op, left, right);
    if (raise_exceptions(cpu, context))
        cpu->slots[op->target] = result;
}

void execute_float_flags(Cpu *cpu, const Op *op) {
    static const uint8_t FLAGS[] = {[ORDER_LESS] = FLAG_CF,
                                    [ORDER_EQUAL] = FLAG_ZF,
                                    [ORDER_NONE] = FLAG_CF | FLAG_ZF | FLAG_PF};
    FloatContext context = {cpu->engine.registers.mxcsr, 0};
    FloatOrder order = soft_float_order(&context, cpu->slots[op->left], cpu->slots[op->right],
                                        op->size, op->detail);
    if (raise_exceptions(cpu, context))
        flags_write(cpu, ARITHMETIC_FLAGS, FLAGS[order]);
}
