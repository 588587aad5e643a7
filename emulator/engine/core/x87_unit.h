// How the x87 unit plugs into the core. An instruction is its opcode (D8 to DF) and ModRM byte.
// The core computes the address, reaches memory and raises every fault, so the unit sees only
// registers and the operand's bytes. The core runs `fwait` itself, as a no-op.
#ifndef MEMWALK_ENGINE_CORE_X87_UNIT_H
#define MEMWALK_ENGINE_CORE_X87_UNIT_H

#include "emulator/engine/registers.h"

enum { X87_OPERAND_MAX_SIZE = 108, X87_SAVED_SIZE = 160 };

typedef struct {
    bool valid;           // False raises #UD.
    uint8_t operand_size; // Of the memory operand; 0 for the register forms.
    bool writes_operand;  // Otherwise it reads it.
} X87Form;

X87Form x87_describe(uint8_t opcode, uint8_t modrm);
// `operand` holds the bytes read, or receives all the bytes to write. The instruction may also use
// ax and rflags, which is exact here.
void x87_execute(Registers *registers, uint8_t opcode, uint8_t modrm, uint8_t *operand);

// The start of an fxsave area. Bytes 24 to 31 are MXCSR and its mask, which the core fills in.
void x87_save(const X87 *x87, uint8_t area[X87_SAVED_SIZE]);
void x87_restore(X87 *x87, const uint8_t area[X87_SAVED_SIZE]);

#endif
