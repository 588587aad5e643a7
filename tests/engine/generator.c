// Turns patterns into instructions, and arranges the registers so that their operands are mapped.
#include <stdlib.h>
#include <string.h>

#include "tests/engine/trial.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, NO_REGISTER = -1 };
enum { X87_C1 = 0x200 };

typedef struct {
    Trial *trial;
    uint64_t *seed;
    const Pattern *pattern;
    bool in_sequence; // Earlier instructions have changed the registers.
    unsigned rex;
    bool narrow; // Has the operand-size prefix.
    unsigned opcode_at;
    unsigned relative_at; // Where a distance from the instruction's end is to be filled in, or 0.
    GuestAddress address; // Of the memory operand, or 0.
    int field, base, index, direct;
} Builder;

static unsigned pick(Builder *builder, unsigned limit) {
    return random_below(builder->seed, limit);
}

static void emit(Builder *builder, uint64_t value, unsigned size) {
    memcpy(builder->trial->code + builder->trial->size, &value, size);
    builder->trial->size += size;
}

static void set_register(Builder *builder, int name, uint64_t value) {
    Trial *trial = builder->trial;
    trial->start.registers.general[name] = trial->mode == MODE_64 ? value : (uint32_t)value;
}

static uint8_t *data_at(Builder *builder, GuestAddress address) {
    return builder->trial->start.data + (address - TRIAL_DATA);
}

static GuestAddress pick_address(Builder *builder) {
    GuestAddress aligned = TRIAL_DATA + GUEST_PAGE_SIZE - 64 + 16 * pick(builder, 8);
    return pick(builder, 8) ? aligned : aligned + pick(builder, 16);
}

static unsigned pick_in_range(Builder *builder, const char *text) {
    char *end;
    unsigned low = strtoul(text, &end, 16);
    return *end == '-' ? low + pick(builder, strtoul(end + 1, NULL, 16) - low + 1) : low;
}

static int extended(const Builder *builder, unsigned low_bits, unsigned rex_bit) {
    return (int)low_bits + (builder->rex & rex_bit ? 8 : 0);
}

static void emit_fixed_address(Builder *builder, unsigned field) {
    emit(builder, field << 3 | 5, 1);
    if (builder->trial->mode == MODE_64)
        builder->relative_at = builder->trial->size;
    emit(builder, builder->address, 4);
}

static void emit_computed_address(Builder *builder, unsigned field) {
    unsigned mod = pick(builder, 3);
    unsigned base = pick(builder, 8);
    unsigned index = pick(builder, 8);
    unsigned scale = pick(builder, 4);
    bool has_sib = base == 4 || pick(builder, 2);
    bool has_base = mod != 0 || base != 5;
    builder->base = has_base ? extended(builder, base, REX_B) : NO_REGISTER;
    builder->index = has_sib ? extended(builder, index, REX_X) : RSP;
    if ((!has_base && !has_sib) || (builder->base == builder->index && builder->base != RSP)) {
        builder->base = builder->index = NO_REGISTER;
        emit_fixed_address(builder, field);
        return;
    }
    bool on_stack = builder->base == RSP; // Which must stay within the data.
    if (builder->index != RSP && (!has_base || on_stack))
        set_register(builder, builder->index, pick(builder, 32));
    uint64_t scaled = builder->index == RSP
                          ? 0
                          : builder->trial->start.registers.general[builder->index] << scale;
    int64_t distance =
        mod == 1 || on_stack ? (int8_t)pick(builder, 256) : (int32_t)random_integer(builder->seed);
    if (has_base)
        set_register(builder, builder->base, builder->address - scaled - (mod ? distance : 0));
    emit(builder, mod << 6 | field << 3 | (has_sib ? 4 : base), 1);
    emit(builder, scale << 6 | index << 3 | base, has_sib);
    emit(builder, has_base ? (uint64_t)distance : builder->address - scaled,
         mod == 2 || !has_base ? 4 : mod);
}

static void emit_modrm(Builder *builder, const char *token, size_t length, bool locked) {
    unsigned field = token[1] == 'r' ? pick(builder, 8) : pick_in_range(builder, token + 1);
    char only = token[length - 1];
    builder->field = extended(builder, field, REX_R);
    if (only == 'x' || (only != 'm' && !locked && pick(builder, 2))) {
        unsigned direct = pick(builder, 8);
        builder->direct = extended(builder, direct, REX_B);
        emit(builder, 0xc0 | field << 3 | direct, 1);
        return;
    }
    builder->address = pick_address(builder);
    if (builder->in_sequence)
        emit_fixed_address(builder, field);
    else
        emit_computed_address(builder, field);
}

static void emit_immediate(Builder *builder, const char *token) {
    unsigned usual = builder->narrow && !(builder->rex & REX_W) ? 2 : 4;
    if (token[0] == 'm')
        emit(builder, pick_address(builder), builder->trial->mode == MODE_64 ? 8 : 4);
    else if (token[0] == 'r')
        emit(builder, pick(builder, 100), token[1] == 'b' ? 1 : 4);
    else if (token[1] == 'b' || token[1] == 'w')
        emit(builder, random_integer(builder->seed), token[1] == 'b' ? 1 : 2);
    else
        emit(builder, random_integer(builder->seed),
             token[1] == 'v' && builder->rex & REX_W ? 8 : usual);
}

// Returns the rest of the pattern.
static const char *emit_prefixes(Builder *builder, bool locked) {
    const char *text = builder->pattern->bytes;
    unsigned options = builder->pattern->options;
    emit(builder, 0xf0, locked);
    builder->narrow = options & SIZED && pick(builder, 4) == 0;
    emit(builder, 0x66, builder->narrow);
    if (!strncmp(text, "66 ", 3) || !strncmp(text, "f2", 2) || !strncmp(text, "f3", 2)) {
        emit(builder, pick_in_range(builder, text), !(options & MMX) || pick(builder, 4));
        text = strchr(text, ' ') + 1;
    }
    if (builder->trial->mode == MODE_64 && pick(builder, 3))
        builder->rex = 0x40 | pick(builder, 16);
    emit(builder, builder->rex, builder->rex != 0);
    return text;
}

static void emit_instruction(Builder *builder) {
    Trial *trial = builder->trial;
    bool locked = builder->pattern->options & LOCKABLE && pick(builder, 8) == 0;
    const char *token = emit_prefixes(builder, locked);
    builder->opcode_at = trial->size;
    for (size_t length; (length = strcspn(token, " ")); token += length + (token[length] != 0)) {
        if (token[0] == '/')
            emit_modrm(builder, token, length, locked);
        else if (strchr("imr", token[0]))
            emit_immediate(builder, token);
        else
            emit(builder, pick_in_range(builder, token), 1);
    }
    uint32_t distance = builder->address - (TRIAL_CODE + trial->size);
    if (builder->relative_at)
        memcpy(trial->code + builder->relative_at, &distance, sizeof distance);
}

// Returns false if the operands got in each other's way.
static bool arrange_operands(Builder *builder) {
    unsigned options = builder->pattern->options;
    Registers *registers = &builder->trial->start.registers;
    if (options & POINTERS) {
        for (int name = RBX; name <= RDI; name++)
            set_register(builder, name, pick_address(builder));
        set_register(builder, RCX, pick(builder, 12));
    }
    if (options & BIT_OFFSET && builder->address) {
        if (builder->field == builder->base || builder->field == builder->index)
            return false;
        set_register(builder, builder->field, (uint64_t)pick(builder, 2000) - 1000);
    }
    if (options & JUMPS && options & ALONE) {
        if (builder->direct == RSP)
            return false;
        uint64_t target = TRIAL_CODE_PAGE + pick(builder, 0x700);
        memcpy(data_at(builder, registers->general[RSP]), &target, sizeof target);
        if (builder->address)
            memcpy(data_at(builder, builder->address), &target, sizeof target);
        if (builder->direct != NO_REGISTER)
            set_register(builder, builder->direct, target);
    }
    return true;
}

static unsigned undefined_after_shift(const Builder *builder) {
    const Trial *trial = builder->trial;
    uint8_t opcode = trial->code[builder->opcode_at];
    bool immediate = strstr(builder->pattern->bytes, "ib");
    if (opcode == 0xd0 || opcode == 0xd1)
        return 0;
    if (!immediate && builder->in_sequence)
        return FLAG_OF | FLAG_CF;
    unsigned count = immediate ? trial->code[trial->size - 1] : trial->start.registers.general[RCX];
    count &= builder->rex & REX_W && opcode & 1 ? 63 : 31;
    bool may_empty = (builder->narrow || !(opcode & 1)) && count >= 8;
    return (count > 1 ? FLAG_OF : 0) | (may_empty ? FLAG_CF : 0);
}

static void keep_in_range(X87 *x87, unsigned highest_exponent) {
    Float80 *top = &x87->data[x87->status >> 11 & 7];
    unsigned exponent = top->sign_exponent & 0x7fff;
    if (exponent > highest_exponent && exponent != 0x7fff)
        top->sign_exponent -= exponent - highest_exponent;
}

static void arrange_x87(Builder *builder) {
    Trial *trial = builder->trial;
    const uint8_t *code = trial->code + builder->opcode_at;
    unsigned function = code[0] == 0xd9 ? code[1] : 0;
    unsigned field =
        builder->address && (code[0] == 0xd9 || code[0] == 0xdd) ? code[1] >> 3 & 7 : 0;
    trial->approximate = builder->pattern->options & ALONE && function >= 0xf0;
    // ffree, fcmov, fcomi and others leave C1 differently on Intel's and AMD's processors.
    bool loose = !builder->address && code[0] >= 0xda && code[0] != 0xdc && code[0] != 0xde;
    if (trial->approximate || loose || function == 0xd0 || field >= 5)
        trial->undefined_status |= X87_C1;
    if (function == 0xf0 || function == 0xf9)
        keep_in_range(&trial->start.registers.x87, function == 0xf0 ? 0x3ffe : 0x3ffc);
    if (field == 4 || (field == 5 && code[0] == 0xd9))
        *data_at(builder, builder->address) |= 0x3f; // Exceptions stay masked.
    if (field == 6) { // The addresses of the last instruction and its operand.
        trial->undefined_address = builder->address + 12;
        trial->undefined_size = 14;
    }
}

static bool suits(const Pattern *pattern, const Trial *trial, bool first, bool last) {
    unsigned unwanted = trial->mode == MODE_64 ? ONLY_32 : ONLY_64;
    unwanted |= (last ? 0 : JUMPS) | (first && last ? 0 : ALONE);
    unwanted |= trial->undefined_flags ? READS_FLAGS : 0;
    return !(pattern->options & unwanted);
}

static bool add_instruction(Trial *trial, uint64_t *seed, InstructionGroup group, bool last) {
    size_t count;
    const Pattern *pattern = patterns_of(group, &count);
    pattern += random_below(seed, count);
    unsigned start = trial->size;
    if (!suits(pattern, trial, start == 0, last))
        return false;
    Builder builder = {trial,
                       seed,
                       pattern,
                       .in_sequence = start > 0,
                       .base = NO_REGISTER,
                       .index = NO_REGISTER,
                       .direct = NO_REGISTER};
    emit_instruction(&builder);
    if (!arrange_operands(&builder)) {
        trial->size = start;
        return false;
    }
    trial->name = pattern->bytes;
    if (pattern->options & SETS_FLAGS)
        trial->undefined_flags = 0;
    trial->undefined_flags |= pattern->undefined_flags;
    if (pattern->options & SHIFTS)
        trial->undefined_flags |= undefined_after_shift(&builder);
    if (group == GROUP_X87)
        arrange_x87(&builder);
    return true;
}

void trial_generate(Trial *trial, uint64_t seed, CpuMode mode, InstructionGroup group,
                    unsigned instructions) {
    *trial = (Trial){.mode = mode};
    random_state(&seed, mode, group, &trial->start);
    for (unsigned left = instructions; left;) {
        bool mixed = instructions > 1 && group == GROUP_SSE && random_below(&seed, 3) == 0;
        left -= add_instruction(trial, &seed, mixed ? GROUP_INTEGER : group, left == 1);
    }
    memset(trial->code + trial->size, 0xcc, sizeof trial->code - trial->size);
}
