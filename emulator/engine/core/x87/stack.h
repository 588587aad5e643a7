// The register stack, as one instruction sees it.
#ifndef MEMWALK_ENGINE_CORE_X87_STACK_H
#define MEMWALK_ENGINE_CORE_X87_STACK_H

#include "emulator/engine/core/x87/operations.h"

enum { X87_TOP_SHIFT = 11, X87_TOP_MASK = 7 << X87_TOP_SHIFT };
enum { X87_CONDITIONS = X87_C0 | X87_C1 | X87_C2 | X87_C3 };

typedef struct {
    Registers *registers;
    X87 *x87;
    RealContext context;
    unsigned conditions; // Those that the instruction defines; the others keep their value.
} X87Step;

static inline unsigned x87_slot(const X87 *x87, unsigned index) {
    return ((x87->status >> X87_TOP_SHIFT) + index) % 8;
}

static inline bool x87_holds(const X87 *x87, unsigned index) {
    return x87->in_use >> x87_slot(x87, index) & 1;
}

static inline void x87_move_top(X87 *x87, unsigned by) {
    x87->status = (x87->status & ~X87_TOP_MASK) | x87_slot(x87, by) << X87_TOP_SHIFT;
}

static inline void x87_free(X87 *x87, unsigned index) {
    x87->in_use &= ~(1 << x87_slot(x87, index));
}

static inline void x87_pop(X87 *x87) {
    x87_free(x87, 0);
    x87_move_top(x87, 1);
}

static inline void x87_put(X87 *x87, unsigned index, Float80 bits) {
    x87->data[x87_slot(x87, index)] = bits;
    x87->in_use |= 1 << x87_slot(x87, index);
}

static inline Float80 x87_stack_fault(X87Step *step) {
    step->context.raised |= X87_STACK_FAULT;
    return real_to_float80(x87_invalid(&step->context));
}

static inline Float80 x87_bits(X87Step *step, unsigned index) {
    const X87 *x87 = step->x87;
    return x87_holds(x87, index) ? x87->data[x87_slot(x87, index)] : x87_stack_fault(step);
}

// An empty register reads as an unsupported number, so that the result is the default NaN.
static inline Real x87_value(X87Step *step, unsigned index) {
    Float80 bits = x87_bits(step, index);
    return x87_holds(step->x87, index) ? real_from_float80(bits)
                                       : real_special(REAL_UNSUPPORTED, false);
}

static inline void x87_push(X87Step *step, Float80 bits) {
    if (x87_holds(step->x87, 7)) {
        step->context.raised = step->context.raised & X87_STACK_FAULT ? 0 : X87_C1;
        bits = x87_stack_fault(step);
    }
    x87_move_top(step->x87, 7);
    x87_put(step->x87, 0, bits);
}

// operands.c: numbers in memory.
typedef enum { OPERAND_FLOAT, OPERAND_INTEGER, OPERAND_DECIMAL } X87OperandKind;

Float80 x87_read_float80(const uint8_t *bytes);
void x87_write_float80(uint8_t *bytes, Float80 bits);
// Of any size but the extended format's, which is copied as it is.
Real x87_read_operand(const uint8_t *bytes, X87OperandKind kind, unsigned size);
void x87_write_operand(uint8_t *bytes, X87OperandKind kind, unsigned size, Real value,
                       RealContext *context);

// state.c
enum { X87_ENVIRONMENT_SIZE = 28 };

void x87_initialize(X87 *x87);
void x87_set_control(X87 *x87, uint16_t control);
// Brings the error summary and busy bits into line with the exceptions and their masks.
void x87_summarize(X87 *x87);
void x87_store_environment(const X87 *x87, uint8_t *bytes);
void x87_load_environment(X87 *x87, const uint8_t *bytes);
// st(0) to st(7), `stride` bytes apart.
void x87_store_stack(const X87 *x87, uint8_t *bytes, unsigned stride);
void x87_load_stack(X87 *x87, const uint8_t *bytes, unsigned stride);

// functions.c: the instructions D9 E0 to D9 FF, which have no explicit operand.
void x87_execute_function(X87Step *step, uint8_t modrm);
// Rounds to the precision that the control word asks for.
Float80 x87_round_result(X87Step *step, Real value);

#endif
