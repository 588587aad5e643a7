#include "emulator/jvm/classfile/bytecode.h"

#include "emulator/jvm/classfile/descriptor.h"
#include "emulator/jvm/classfile/reader.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(name, format, pops, pushes) {#name, FORMAT_##format, pops, pushes},
#include "emulator/jvm/classfile/opcodes.def"
#undef OPCODE
};

static const uint8_t lengths[] = {
    [FORMAT_NONE] = 1,       [FORMAT_BYTE] = 2,      [FORMAT_SHORT] = 3,
    [FORMAT_LOCAL] = 2,      [FORMAT_INCREMENT] = 3, [FORMAT_SMALL_CONSTANT] = 2,
    [FORMAT_CONSTANT] = 3,   [FORMAT_BRANCH] = 3,    [FORMAT_LONG_CONSTANT] = 5,
    [FORMAT_DIMENSIONS] = 4, [FORMAT_SWITCH] = 1,    [FORMAT_LONG_BRANCH] = 5,
};

static uint32_t switch_start(uint32_t pc) {
    return (pc + 4) & ~3U;
}

static int32_t switch_word(const Method *method, uint32_t pc, uint32_t index) {
    return (int32_t)big_endian_32(method->code + switch_start(pc) + 4 * (size_t)index);
}

static void decode_switch(const Method *method, Bytecode *bytecode) {
    uint32_t pc = bytecode->pc;
    bool table = bytecode->opcode == OP_TABLESWITCH;
    int64_t end = switch_start(pc) + (table ? 12 : 8);
    bytecode->length = 0;
    if (end > method->code_length)
        return;
    int64_t cases = switch_word(method, pc, 1);
    if (table)
        cases = switch_word(method, pc, 2) - cases + 1;
    end += cases * (table ? 4 : 8);
    if (cases < table || end > method->code_length)
        return;
    bytecode->length = (uint32_t)end - pc;
    bytecode->target_count = (uint32_t)cases + 1;
}

static Bytecode decode_wide(const Method *method, uint32_t pc) {
    const uint8_t *code = method->code + pc;
    Bytecode bytecode = {.pc = pc};
    if (pc + 1 >= method->code_length || code[1] >= OPCODE_COUNT)
        return bytecode;
    OperandFormat format = opcode_table[code[1]].format;
    uint32_t length = 2U * lengths[format];
    if ((format != FORMAT_LOCAL && format != FORMAT_INCREMENT) || pc + length > method->code_length)
        return bytecode;
    bytecode.length = length;
    bytecode.opcode = code[1];
    bytecode.index = big_endian_16(code + 2);
    bytecode.value = format == FORMAT_INCREMENT ? (int16_t)big_endian_16(code + 4) : 0;
    return bytecode;
}

static void expand_short_form(Bytecode *bytecode, Opcode first, Opcode general) {
    if (!opcode_within(bytecode->opcode, first, first + 19))
        return;
    bytecode->index = (bytecode->opcode - first) % 4;
    bytecode->opcode = general + (bytecode->opcode - first) / 4;
}

static int32_t signed_byte(uint8_t byte) {
    return (byte ^ 0x80) - 0x80;
}

Bytecode bytecode_decode(const Method *method, uint32_t pc) {
    const uint8_t *code = method->code + pc;
    Bytecode bytecode = {.pc = pc, .opcode = *code};
    if (*code == OP_WIDE)
        return decode_wide(method, pc);
    if (*code >= OPCODE_COUNT || pc + lengths[opcode_table[*code].format] > method->code_length)
        return bytecode;
    OperandFormat format = opcode_table[*code].format;
    bytecode.length = lengths[format];
    bytecode.target_count = format == FORMAT_BRANCH || format == FORMAT_LONG_BRANCH;
    switch (format) {
    case FORMAT_NONE:
        expand_short_form(&bytecode, OP_ILOAD_0, OP_ILOAD);
        expand_short_form(&bytecode, OP_ISTORE_0, OP_ISTORE);
        break;
    case FORMAT_BYTE: bytecode.value = signed_byte(code[1]); break;
    case FORMAT_SHORT:
    case FORMAT_BRANCH: bytecode.value = (int16_t)big_endian_16(code + 1); break;
    case FORMAT_LONG_BRANCH: bytecode.value = (int32_t)big_endian_32(code + 1); break;
    case FORMAT_INCREMENT: bytecode.value = signed_byte(code[2]); // fall through
    case FORMAT_LOCAL:
    case FORMAT_SMALL_CONSTANT: bytecode.index = code[1]; break;
    case FORMAT_DIMENSIONS: bytecode.value = code[3]; // fall through
    case FORMAT_CONSTANT:
    case FORMAT_LONG_CONSTANT: bytecode.index = big_endian_16(code + 1); break;
    case FORMAT_SWITCH: decode_switch(method, &bytecode); break;
    }
    return bytecode;
}

int64_t bytecode_target(const Method *method, const Bytecode *bytecode, uint32_t index) {
    int64_t pc = bytecode->pc;
    if (opcode_table[bytecode->opcode].format != FORMAT_SWITCH)
        return pc + bytecode->value;
    uint32_t word = bytecode->opcode == OP_TABLESWITCH ? 2 + index : 1 + 2 * index;
    return pc + switch_word(method, bytecode->pc, index ? word : 0);
}

int32_t bytecode_switch_key(const Method *method, const Bytecode *bytecode, uint32_t index) {
    if (bytecode->opcode == OP_TABLESWITCH)
        return switch_word(method, bytecode->pc, 1) + (int32_t)(index - 1);
    return switch_word(method, bytecode->pc, 2 * index);
}

bool bytecode_falls_through(Opcode opcode) {
    return !opcode_within(opcode, OP_GOTO, OP_RETURN) && opcode != OP_ATHROW && opcode != OP_GOTO_W;
}

Opcode opcode_for_type(Opcode first, char type) {
    static const char kinds[] = "IJFDAV";
    return first + (Opcode)(strchr(kinds, descriptor_kind(type)) - kinds);
}
