// Decoding for everything that reads bytecode without running it.
#ifndef MEMWALK_JVM_BYTECODE_H
#define MEMWALK_JVM_BYTECODE_H

#include "emulator/jvm/classfile/class.h"

typedef enum {
#define OPCODE(name, format, pops, pushes) OP_##name,
#include "emulator/jvm/classfile/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

typedef enum {
    FORMAT_NONE,
    FORMAT_BYTE,
    FORMAT_SHORT,
    FORMAT_LOCAL,
    FORMAT_INCREMENT,
    FORMAT_SMALL_CONSTANT,
    FORMAT_CONSTANT,
    FORMAT_LONG_CONSTANT,
    FORMAT_DIMENSIONS,
    FORMAT_BRANCH,
    FORMAT_LONG_BRANCH,
    FORMAT_SWITCH,
} OperandFormat;

typedef struct {
    const char *name; // In capitals.
    OperandFormat format;
    const char *pops, *pushes;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

typedef struct {
    uint32_t pc, length; // The length is 0 for what is not a whole instruction.
    Opcode opcode;       // With iload_1 and the like turned into iload, and `wide` taken off.
    uint32_t index;      // Of a local or a constant.
    int32_t value;
    uint32_t target_count;
} Bytecode;

Bytecode bytecode_decode(const Method *method, uint32_t pc);
// Where a branch or switch may go. A switch's default comes first.
int64_t bytecode_target(const Method *method, const Bytecode *bytecode, uint32_t index);
// The value for which a switch takes a target other than the first.
int32_t bytecode_switch_key(const Method *method, const Bytecode *bytecode, uint32_t index);
bool bytecode_falls_through(Opcode opcode);

static inline bool opcode_within(Opcode opcode, Opcode first, Opcode last) {
    return opcode >= first && opcode <= last;
}

// The opcode for a type, from a family that starts with int's: iload, istore or ireturn.
Opcode opcode_for_type(Opcode first, char type);

#endif
