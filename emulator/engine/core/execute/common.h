// The common ops, inline, so that the interpreter can specialise them by passing constants.
#ifndef MEMWALK_ENGINE_CORE_EXECUTE_COMMON_H
#define MEMWALK_ENGINE_CORE_EXECUTE_COMMON_H

#include "emulator/engine/core/flags.h"

static ALWAYS_INLINE uint64_t bits_insert(uint64_t into, uint64_t value, unsigned shift,
                                          unsigned size) {
    return into ^ ((into ^ value << shift) & size_mask(size) << shift);
}

static ALWAYS_INLINE void execute_move(Cpu *cpu, const Op *op) {
    cpu->slots[op->target] = cpu->slots[op->left] >> op->detail & size_mask(op->size);
}

static ALWAYS_INLINE void execute_insert(Cpu *cpu, const Op *op) {
    cpu->slots[op->target] =
        bits_insert(cpu->slots[op->target], cpu->slots[op->left], op->detail, op->size);
}

static ALWAYS_INLINE void execute_sign_extend(Cpu *cpu, const Op *op) {
    cpu->slots[op->target] = sign_extend(cpu->slots[op->left], op->detail) & size_mask(op->size);
}

static ALWAYS_INLINE void execute_sum(Cpu *cpu, const Op *op, FlagRecipe recipe, unsigned size) {
    uint64_t left = cpu->slots[op->left] << spare_bits(size);
    uint64_t right = op_operand(cpu, op) << spare_bits(size);
    cpu->slots[op->target] =
        (recipe == RECIPE_ADD ? left + right : left - right) >> spare_bits(size);
    flags_defer(cpu, recipe, size, left, right);
}

static ALWAYS_INLINE void execute_logic(Cpu *cpu, const Op *op, OpKind kind, unsigned size) {
    uint64_t left = cpu->slots[op->left], right = op_operand(cpu, op);
    uint64_t result = kind == OP_AND ? left & right : kind == OP_OR ? left | right : left ^ right;
    result <<= spare_bits(size);
    cpu->slots[op->target] = result >> spare_bits(size);
    flags_defer(cpu, RECIPE_SUBTRACT, size, result, 0);
}

static ALWAYS_INLINE void execute_multiply(Cpu *cpu, const Op *op) {
    unsigned spare = spare_bits(op->size);
    uint64_t left = cpu->slots[op->left] << spare, right = op_operand(cpu, op);
    cpu->slots[op->target] = left * right >> spare;
    flags_defer(cpu, RECIPE_MULTIPLY, op->size, left, right << spare);
}

static ALWAYS_INLINE uint64_t shift_bits(OpKind kind, uint64_t value, unsigned count,
                                         unsigned size) {
    uint64_t result = kind == OP_SHIFT_LEFT    ? value << count
                      : kind == OP_SHIFT_RIGHT ? (value & size_mask(size)) >> count
                                               : (uint64_t)(sign_extend(value, size) >> count);
    return result & size_mask(size);
}

static ALWAYS_INLINE FlagRecipe shift_recipe(OpKind kind) {
    return RECIPE_SHIFT_LEFT + (kind - OP_SHIFT_LEFT);
}

static ALWAYS_INLINE void execute_shift(Cpu *cpu, const Op *op, OpKind kind) {
    uint64_t value = cpu->slots[op->left];
    unsigned size = op->size, count = op_operand(cpu, op) & shift_count_mask(size);
    cpu->slots[op->target] = shift_bits(kind, value, count, size);
    if (count)
        flags_defer(cpu, shift_recipe(kind), size, value << spare_bits(size), count);
}

static ALWAYS_INLINE void execute_select(Cpu *cpu, const Op *op) {
    Slot chosen = flags_test(cpu, op->detail) ? op->right : op->left;
    cpu->slots[op->target] = cpu->slots[chosen] & size_mask(op->size);
}

static inline uint64_t bytes_reversed(uint64_t value, unsigned size) {
    return __builtin_bswap64(value) >> spare_bits(size);
}

// Whether a load or store breaks its alignment rule.
static ALWAYS_INLINE bool is_misaligned(const Op *op, GuestAddress address) {
    return op->detail & ADDRESS_ALIGNED && address % 16;
}

#endif
