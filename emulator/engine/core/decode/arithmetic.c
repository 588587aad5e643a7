// Lowers integer arithmetic, logic, shifts and bit operations.
#include "emulator/engine/core/decode/lowerings.h"
#include "emulator/engine/core/flags.h"

static void emit_alu(Decoder *decoder, unsigned operation, Operand first, Slot right,
                     uint64_t constant) {
    Op op = {.kind = operation & ~ONLY_FLAGS, .right = right, .constant = constant};
    if (!(operation & ONLY_FLAGS)) {
        operand_modify(decoder, first, op);
        return;
    }
    op.size = first.size;
    op.left = operand_read(decoder, first);
    op.target = SLOT_DISCARD;
    *decoder->next_op++ = op;
}

static void emit_alu_on(Decoder *decoder, Operand first, Operand second) {
    unsigned operation = decoder->parameter;
    bool cancels =
        operation == OP_XOR || operation == OP_SUBTRACT || operation == OP_SUBTRACT_BORROW;
    if (cancels && !decoder->has_memory && decoder->reg == decoder->rm) {
        // The result does not depend on the register, which may well be unset.
        Slot result = operand_destination(decoder, first);
        EMIT(decoder, operation, .size = first.size, .target = result);
        operand_finish(decoder, first, result);
    } else {
        emit_alu(decoder, operation, first, operand_read(decoder, second), 0);
    }
}

void lower_alu_to_rm(Decoder *decoder) {
    emit_alu_on(decoder, operand_rm(decoder, decoder->size), operand_reg(decoder, decoder->size));
}

void lower_alu_to_reg(Decoder *decoder) {
    emit_alu_on(decoder, operand_reg(decoder, decoder->size), operand_rm(decoder, decoder->size));
}

void lower_alu_to_accumulator(Decoder *decoder) {
    emit_alu(decoder, decoder->parameter, operand_register(decoder, RAX, decoder->size), SLOT_ZERO,
             decoder->immediate);
}

void lower_alu_group(Decoder *decoder) {
    unsigned group = decoder_group(decoder);
    emit_alu(decoder, group == 7 ? OP_SUBTRACT | ONLY_FLAGS : OP_ADD + group,
             operand_rm(decoder, decoder->size), SLOT_ZERO, decoder->immediate);
}

static void emit_negate(Decoder *decoder, Operand operand) {
    Slot value = operand_read_to_modify(decoder, operand);
    Slot result = operand_destination(decoder, operand);
    EMIT(decoder, OP_SUBTRACT, .size = operand.size, .target = result, .right = value);
    operand_finish(decoder, operand, result);
}

void lower_unary_group(Decoder *decoder) {
    Operand operand = operand_rm(decoder, decoder->size);
    unsigned group = decoder_group(decoder);
    if (group < 2) {
        emit_alu(decoder, OP_AND | ONLY_FLAGS, operand, SLOT_ZERO, decoder->immediate);
    } else if (group == 2) {
        operand_modify(decoder, operand, (Op){.kind = OP_NOT});
    } else if (group == 3) {
        emit_negate(decoder, operand);
    } else {
        Slot value = operand_read(decoder, operand);
        EMIT(decoder, group < 6 ? OP_MULTIPLY_WIDE : OP_DIVIDE, .size = operand.size,
             .right = value, .detail = group & 1);
    }
}

static void emit_increment(Decoder *decoder, Operand operand, bool down) {
    operand_modify(decoder, operand, (Op){.kind = OP_INCREMENT, .constant = down ? -1 : 1});
}

void lower_increment_group(Decoder *decoder) {
    decoder->illegal |= decoder_group(decoder) > 1;
    emit_increment(decoder, operand_rm(decoder, decoder->size), decoder_group(decoder));
}

void lower_increment_register(Decoder *decoder) {
    emit_increment(decoder, operand_in_opcode(decoder), decoder->opcode & 8);
}

void lower_shift_group(Decoder *decoder) {
    static const uint8_t SHIFTS[] = {OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_LEFT, OP_SHIFT_SIGNED};
    unsigned group = decoder_group(decoder);
    Op op = group < 4 ? (Op){.kind = OP_ROTATE, .detail = group} : (Op){.kind = SHIFTS[group - 4]};
    if (decoder->parameter == COUNT_CL)
        op.right = SLOT_RCX;
    else if (decoder->parameter == COUNT_ONE)
        op.constant = 1;
    else
        op.constant = decoder->immediate & shift_count_mask(decoder->size);
    operand_modify(decoder, operand_rm(decoder, decoder->size), op);
    decoder->lockable = false;
}

void lower_double_shift(Decoder *decoder) {
    operand_modify(decoder, operand_rm(decoder, decoder->size),
                   (Op){.kind = OP_DOUBLE_SHIFT,
                        .right = SLOT_GENERAL + decoder->reg,
                        .detail = decoder->parameter,
                        .constant = decoder->immediate});
    decoder->lockable = false;
}

void lower_multiply(Decoder *decoder) {
    Slot factor = operand_read(decoder, operand_rm(decoder, decoder->size));
    emit_alu(decoder, OP_MULTIPLY, operand_reg(decoder, decoder->size), factor, 0);
}

void lower_multiply_immediate(Decoder *decoder) {
    Operand product = operand_reg(decoder, decoder->size);
    Slot factor = operand_read(decoder, operand_rm(decoder, decoder->size));
    Slot result = operand_destination(decoder, product);
    EMIT(decoder, OP_MULTIPLY, .size = product.size, .target = result, .left = factor,
         .constant = decoder->immediate);
    operand_finish(decoder, product, result);
}

static void emit_bit_test(Decoder *decoder, BitChange change, Slot right, uint64_t constant) {
    Operand operand = operand_rm(decoder, decoder->size);
    Op op = {.kind = OP_BIT_TEST, .right = right, .detail = change, .constant = constant};
    if (change != BIT_KEEP) {
        operand_modify(decoder, operand, op);
        return;
    }
    op.size = operand.size;
    op.left = operand_read(decoder, operand);
    op.target = SLOT_DISCARD;
    *decoder->next_op++ = op;
}

void lower_bit_test(Decoder *decoder) {
    Slot bit = SLOT_GENERAL + decoder->reg;
    if (decoder->has_memory) { // The bit may lie far outside the operand.
        Slot base = emit_address(decoder), offset = emit_temporary(decoder);
        EMIT(decoder, OP_BIT_OFFSET, .size = decoder->size, .target = offset, .left = bit);
        decoder->memory = (MemoryOperand){.base = base, .index = offset};
    }
    emit_bit_test(decoder, decoder->parameter, bit, 0);
}

void lower_bit_test_group(Decoder *decoder) {
    decoder->illegal |= decoder_group(decoder) < 4;
    emit_bit_test(decoder, decoder_group(decoder) & 3, SLOT_ZERO, decoder->immediate);
}

// gcc emits tzcnt for baseline code, since older processors run it as bsf. We do as newer ones do.
void lower_bit_scan(Decoder *decoder) {
    BitScan scan = decoder->parameter;
    if (decoder->prefix != PREFIX_F3) {
        decoder->illegal |= scan == COUNT_ONES;
        scan = scan == COUNT_TRAILING ? SCAN_FORWARD : SCAN_REVERSE;
    }
    Slot source = operand_read(decoder, operand_rm(decoder, decoder->size));
    operand_modify(decoder, operand_reg(decoder, decoder->size),
                   (Op){.kind = OP_BIT_SCAN, .right = source, .detail = scan});
}

void lower_byte_swap(Decoder *decoder) {
    operand_modify(decoder, operand_in_opcode(decoder), (Op){.kind = OP_BYTE_SWAP});
}

void lower_exchange_add(Decoder *decoder) {
    unsigned size = decoder->size;
    Operand first = operand_rm(decoder, size), second = operand_reg(decoder, size);
    Slot old = operand_read_to_modify(decoder, first), addend = operand_read(decoder, second);
    Slot sum = emit_temporary(decoder);
    EMIT(decoder, OP_ADD, .size = size, .target = sum, .left = old, .right = addend);
    if (first.is_memory) // Before the register changes, since the address may use it.
        operand_write(decoder, first, sum);
    operand_write(decoder, second, old);
    if (!first.is_memory)
        operand_write(decoder, first, sum);
}

// A register that is not chosen keeps its upper half too.
static void emit_write_if(Decoder *decoder, Condition condition, Operand operand, Slot old,
                          Slot value) {
    Slot result = operand_destination(decoder, operand);
    if (operand.size == 4)
        value = emit_extract(decoder, value, 0, 4);
    EMIT(decoder, OP_SELECT, .size = 8, .target = result, .left = old, .right = value,
         .detail = condition);
    operand_finish(decoder, operand, result);
}

void lower_compare_exchange(Decoder *decoder) {
    unsigned size = decoder->size;
    Operand operand = operand_rm(decoder, size);
    Slot old = operand_read_to_modify(decoder, operand);
    Slot replacement = operand_read(decoder, operand_reg(decoder, size));
    EMIT(decoder, OP_SUBTRACT, .size = size, .target = SLOT_DISCARD, .left = SLOT_RAX,
         .right = old);
    emit_write_if(decoder, IF_EQUAL, operand, old, replacement);
    emit_write_if(decoder, IF_EQUAL | IF_NOT, operand_register(decoder, RAX, size), SLOT_RAX, old);
}

static Slot emit_join_halves(Decoder *decoder, Slot high, Slot low) {
    Slot joined = emit_extract(decoder, low, 0, 4);
    EMIT(decoder, OP_INSERT, .size = 4, .target = joined, .left = high, .detail = 32);
    return joined;
}

void lower_compare_exchange_8(Decoder *decoder) {
    decoder->illegal |= decoder_group(decoder) != 1 || !decoder->has_memory || decoder->rex & REX_W;
    Operand operand = operand_rm(decoder, 8);
    Slot old = operand_read_to_modify(decoder, operand), flags = emit_temporary(decoder);
    Slot expected = emit_join_halves(decoder, SLOT_RDX, SLOT_RAX);
    Slot replacement = emit_join_halves(decoder, SLOT_RCX, SLOT_RBX);
    EMIT(decoder, OP_READ_FLAGS, .target = flags);
    EMIT(decoder, OP_SUBTRACT, .size = 8, .target = SLOT_DISCARD, .left = expected, .right = old);
    EMIT(decoder, OP_WRITE_FLAGS, .left = flags, .constant = ARITHMETIC_FLAGS & ~FLAG_ZF);
    emit_write_if(decoder, IF_EQUAL, operand, old, replacement);
    EMIT(decoder, OP_MOVE, .size = 4, .target = flags, .left = old, .detail = 32);
    emit_write_if(decoder, IF_EQUAL | IF_NOT, operand_register(decoder, RAX, 4), SLOT_RAX, old);
    emit_write_if(decoder, IF_EQUAL | IF_NOT, operand_register(decoder, RDX, 4), SLOT_RDX, flags);
}

void lower_decimal(Decoder *decoder) {
    EMIT(decoder, OP_DECIMAL, .detail = decoder->opcode, .constant = (uint8_t)decoder->immediate);
}
