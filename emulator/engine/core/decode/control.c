// Lowers the stack, jumps, flag transfers and the instructions that reach special state.
#include "emulator/engine/core/decode/lowerings.h"
#include "emulator/engine/core/flags.h"
#include "emulator/engine/core/x87_unit.h"

enum { FLAG_NT = 1 << 14, FLAG_ID = 1 << 21 };

static void emit_push(Decoder *decoder, unsigned size, Slot value, uint64_t constant) {
    EMIT(decoder, OP_PUSH, .size = size, .left = value, .constant = constant);
}

static void emit_pop(Decoder *decoder, Operand operand, Slot top) {
    Slot result = operand_destination(decoder, operand);
    EMIT(decoder, OP_POP, .size = operand.size, .target = result, .left = top);
    operand_finish(decoder, operand, result);
}

static void emit_stack_access(Decoder *decoder, OpKind kind, Slot slot, int offset) {
    EMIT(decoder, kind, .size = decoder->size, .target = slot, .left = SLOT_RSP,
         .constant = offset);
}

static void emit_adjust_stack(Decoder *decoder, int amount) {
    EMIT(decoder, OP_ADDRESS, .size = decoder_word_size(decoder), .target = SLOT_RSP,
         .left = SLOT_RSP, .constant = amount);
}

void lower_push_register(Decoder *decoder) {
    emit_push(decoder, decoder->size, operand_in_opcode(decoder).slot, 0);
}

void lower_pop_register(Decoder *decoder) {
    emit_pop(decoder, operand_in_opcode(decoder), SLOT_RSP);
}

void lower_push_immediate(Decoder *decoder) {
    emit_push(decoder, decoder->size, SLOT_ZERO, decoder->immediate);
}

void lower_pop_rm(Decoder *decoder) {
    Operand operand = operand_rm(decoder, decoder->size);
    decoder->illegal |= decoder_group(decoder) != 0;
    if (!operand.is_memory) {
        emit_pop(decoder, operand, SLOT_RSP);
        return;
    }
    // The address uses the new rsp, but rsp must not change until the store has succeeded.
    Slot value = emit_temporary(decoder);
    emit_stack_access(decoder, OP_LOAD, value, 0);
    if (decoder->memory.base == SLOT_RSP)
        decoder->memory.displacement += operand.size;
    operand_write(decoder, operand, value);
    emit_adjust_stack(decoder, operand.size);
}

void lower_push_all(Decoder *decoder) {
    for (int i = RAX; i <= RDI; i++)
        emit_stack_access(decoder, OP_STORE, SLOT_GENERAL + i, -(i + 1) * decoder->size);
    emit_adjust_stack(decoder, -8 * decoder->size);
}

void lower_pop_all(Decoder *decoder) {
    Slot first = decoder->next_temporary;
    for (int i = RAX; i <= RDI; i++)
        emit_stack_access(decoder, OP_LOAD, emit_temporary(decoder), (RDI - i) * decoder->size);
    for (int i = RAX; i <= RDI; i++)
        if (i != RSP)
            operand_write(decoder, operand_register(decoder, i, decoder->size), first + i);
    emit_adjust_stack(decoder, 8 * decoder->size);
}

static Slot emit_read_flags(Decoder *decoder) {
    Slot flags = emit_temporary(decoder);
    EMIT(decoder, OP_READ_FLAGS, .target = flags);
    return flags;
}

void lower_push_flags(Decoder *decoder) {
    emit_push(decoder, decoder->size, emit_read_flags(decoder), 0);
}

// 32-bit code toggles ID to learn whether there is a cpuid instruction.
void lower_pop_flags(Decoder *decoder) {
    Slot flags = emit_temporary(decoder);
    EMIT(decoder, OP_POP, .size = decoder->size, .target = flags, .left = SLOT_RSP);
    EMIT(decoder, OP_WRITE_FLAGS, .left = flags,
         .constant = (ARITHMETIC_FLAGS | FLAG_DF | FLAG_NT | FLAG_ID) & size_mask(decoder->size));
}

void lower_flags_to_ah(Decoder *decoder) {
    operand_write(decoder, (Operand){.slot = SLOT_RAX, .shift = 8, .size = 1},
                  emit_read_flags(decoder));
}

void lower_flags_from_ah(Decoder *decoder) {
    Slot ah = emit_extract(decoder, SLOT_RAX, 8, 1);
    EMIT(decoder, OP_WRITE_FLAGS, .left = ah, .constant = ARITHMETIC_FLAGS & ~FLAG_OF);
}

// cmc, clc, stc, cld and std.
void lower_change_flag(Decoder *decoder) {
    uint64_t flag = decoder->opcode >= 0xfc ? FLAG_DF : FLAG_CF;
    Slot value;
    if (decoder->opcode == 0xf5) {
        value = emit_temporary(decoder);
        EMIT(decoder, OP_SET_IF, .size = 1, .target = value, .detail = IF_BELOW | IF_NOT);
    } else {
        value = emit_constant(decoder, decoder->opcode & 1 ? flag : 0);
    }
    EMIT(decoder, OP_WRITE_FLAGS, .left = value, .constant = flag);
}

// Only Pascal-style nested frames use a level above 0.
void lower_enter(Decoder *decoder) {
    decoder->illegal |= decoder->immediate >> 16 & 31;
    emit_push(decoder, decoder->size, SLOT_RBP, 0);
    operand_write(decoder, operand_register(decoder, RBP, decoder->size), SLOT_RSP);
    emit_adjust_stack(decoder, -(int)(uint16_t)decoder->immediate);
}

void lower_leave(Decoder *decoder) {
    emit_pop(decoder, operand_register(decoder, RBP, decoder->size), SLOT_RBP);
}

static GuestAddress jump_target(const Decoder *decoder) {
    return (decoder->end + decoder->immediate) & size_mask(decoder_word_size(decoder));
}

void lower_jump(Decoder *decoder) {
    EMIT(decoder, OP_JUMP, .constant = jump_target(decoder));
}

void lower_branch(Decoder *decoder) {
    EMIT(decoder, OP_BRANCH, .detail = decoder->opcode & 15, .constant = jump_target(decoder));
}

// loopne, loope, loop and jrcxz.
void lower_loop(Decoder *decoder) {
    unsigned size = decoder->address_size, form = decoder->opcode & 3;
    Slot count = emit_temporary(decoder);
    EMIT(decoder, OP_ADDRESS, .size = size, .target = count, .left = SLOT_RCX,
         .constant = form == 3 ? 0 : -1);
    if (form != 3)
        operand_write(decoder, operand_register(decoder, RCX, size), count);
    if (form < 2)
        EMIT(decoder, OP_SELECT, .size = 8, .target = count, .right = count,
             .detail = form ? IF_EQUAL : IF_EQUAL | IF_NOT);
    EMIT(decoder, OP_BRANCH, .left = count, .detail = IF_LEFT_ZERO | (form == 3 ? 0 : IF_NOT),
         .constant = jump_target(decoder));
}

void lower_call(Decoder *decoder) {
    emit_push(decoder, decoder_word_size(decoder), SLOT_ZERO, decoder->end);
    lower_jump(decoder);
}

void lower_return(Decoder *decoder) {
    Slot address = emit_temporary(decoder);
    EMIT(decoder, OP_POP, .size = decoder_word_size(decoder), .target = address, .left = SLOT_RSP,
         .constant = (uint16_t)decoder->immediate);
    EMIT(decoder, OP_JUMP_INDIRECT, .left = address);
}

static void emit_indirect_jump(Decoder *decoder, bool calls) {
    unsigned word = decoder_word_size(decoder);
    Slot address = operand_read(decoder, operand_rm(decoder, word));
    if (address == SLOT_RSP)
        address = emit_extract(decoder, address, 0, word);
    if (calls)
        emit_push(decoder, word, SLOT_ZERO, decoder->end);
    EMIT(decoder, OP_JUMP_INDIRECT, .left = address);
}

void lower_indirect_group(Decoder *decoder) {
    unsigned push_size = decoder->size == 2 ? 2 : decoder_word_size(decoder);
    switch (decoder_group(decoder)) {
    case 2: emit_indirect_jump(decoder, true); break;
    case 4: emit_indirect_jump(decoder, false); break;
    case 6:
        emit_push(decoder, push_size, operand_read(decoder, operand_rm(decoder, push_size)), 0);
        break;
    default: lower_increment_group(decoder);
    }
}

void lower_trap(Decoder *decoder) {
    EMIT(decoder, OP_TRAP, .detail = decoder->parameter);
}

void lower_interrupt(Decoder *decoder) {
    uint8_t vector = decoder->immediate;
    EMIT(decoder, OP_TRAP,
         .detail = vector == 3                             ? STOP_BREAKPOINT
                   : vector == 0x80 && !decoder->long_mode ? STOP_SYSCALL
                                                           : STOP_PROTECTION);
}

void lower_system_call(Decoder *decoder) {
    decoder->illegal |= !decoder->long_mode;
    EMIT(decoder, OP_CONSTANT, .size = 8, .target = SLOT_RCX, .constant = decoder->end);
    EMIT(decoder, OP_READ_FLAGS, .target = SLOT_R11);
    EMIT(decoder, OP_TRAP, .detail = STOP_SYSCALL);
}

void lower_nothing(Decoder *decoder) {
    (void)decoder;
}

void lower_cpuid(Decoder *decoder) {
    EMIT(decoder, OP_CPUID);
}

void lower_timestamp(Decoder *decoder) {
    Slot count = emit_temporary(decoder);
    EMIT(decoder, OP_READ_SPECIAL, .target = count, .detail = SPECIAL_TIMESTAMP);
    emit_move(decoder, SLOT_RAX, count, 4);
    EMIT(decoder, OP_MOVE, .size = 4, .target = SLOT_RDX, .left = count, .detail = 32);
}

void lower_x87(Decoder *decoder) {
    X87Form form = x87_describe(decoder->opcode, decoder->modrm);
    decoder->illegal |= !form.valid;
    Slot address = decoder->has_memory ? emit_address(decoder) : SLOT_ZERO;
    EMIT(decoder, OP_X87, .size = form.operand_size, .left = address,
         .target = form.writes_operand ? address : SLOT_ZERO, .detail = decoder->modrm,
         .constant = decoder->opcode);
}

static void emit_store_mxcsr(Decoder *decoder) {
    Slot value = emit_temporary(decoder);
    EMIT(decoder, OP_READ_SPECIAL, .target = value, .detail = SPECIAL_MXCSR);
    operand_write(decoder, operand_rm(decoder, 4), value);
}

// fxsave, fxrstor, ldmxcsr, stmxcsr, clflush and the fences.
void lower_state_group(Decoder *decoder) {
    unsigned group = decoder_group(decoder);
    decoder->illegal |= decoder->prefix != PREFIX_NONE;
    if (!decoder->has_memory) {
        decoder->illegal |= group < 5;
    } else if (group < 2) {
        Slot address = emit_address(decoder);
        EMIT(decoder, group ? OP_RESTORE_STATE : OP_SAVE_STATE, .left = address);
    } else if (group == 2) {
        Slot value = operand_read(decoder, operand_rm(decoder, 4));
        EMIT(decoder, OP_WRITE_SPECIAL, .left = value, .detail = SPECIAL_MXCSR);
    } else if (group == 3) {
        emit_store_mxcsr(decoder);
    } else {
        decoder->illegal |= group != 7;
        operand_read(decoder, operand_rm(decoder, 1));
    }
}
