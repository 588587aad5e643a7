#include <assert.h>

#include "emulator/engine/core/decode/decoder.h"

Slot emit_temporary(Decoder *decoder) {
    assert(decoder->next_temporary < SLOT_GENERAL);
    return decoder->next_temporary++;
}

Slot emit_temporary_pair(Decoder *decoder) {
    Slot first = emit_temporary(decoder);
    emit_temporary(decoder);
    return first;
}

Slot emit_constant(Decoder *decoder, uint64_t value) {
    if (!value)
        return SLOT_ZERO;
    Slot slot = emit_temporary(decoder);
    EMIT(decoder, OP_CONSTANT, .size = 8, .target = slot, .constant = value);
    return slot;
}

Slot emit_extract(Decoder *decoder, Slot source, unsigned shift, unsigned size) {
    Slot slot = emit_temporary(decoder);
    EMIT(decoder, OP_MOVE, .size = size, .target = slot, .left = source, .detail = shift);
    return slot;
}

void emit_move(Decoder *decoder, Slot target, Slot source, unsigned size) {
    EMIT(decoder, OP_MOVE, .size = size, .target = target, .left = source);
}

static void emit_with_address(Decoder *decoder, OpKind kind, Slot target, unsigned size,
                              unsigned flags) {
    const MemoryOperand *memory = &decoder->memory;
    EMIT(decoder, kind, .size = size, .target = target, .left = memory->base,
         .right = memory->index, .detail = memory->scale | flags, .constant = memory->displacement);
}

static void collapse_address(Decoder *decoder) {
    Slot slot = emit_temporary(decoder);
    emit_with_address(decoder, OP_ADDRESS, slot, decoder->address_size, 0);
    decoder->memory = (MemoryOperand){.base = slot};
    decoder->address_size = decoder_word_size(decoder);
}

// Reduces the memory operand to what one op can express.
static void prepare_address(Decoder *decoder) {
    bool narrow = decoder->address_size != decoder_word_size(decoder);
    if (narrow || decoder->mark || (decoder->segment && decoder->memory.index))
        collapse_address(decoder);
    if (decoder->mark) {
        EMIT(decoder, OP_ORIGIN, .target = decoder->memory.base, .constant = decoder->mark->mark,
             .detail = decoder->mark->meaning);
        decoder->mark = NULL;
    }
    if (decoder->segment) {
        decoder->memory.index = decoder->segment;
        decoder->memory.scale = 0;
        decoder->segment = SLOT_ZERO;
    }
}

void emit_access(Decoder *decoder, OpKind kind, Slot target, unsigned size, unsigned flags) {
    decoder->illegal |= !decoder->has_memory;
    prepare_address(decoder);
    emit_with_address(decoder, kind, target, size, flags);
}

Slot emit_address(Decoder *decoder) {
    Slot slot = emit_temporary(decoder);
    emit_access(decoder, OP_ADDRESS, slot, decoder_word_size(decoder), 0);
    return slot;
}

Operand operand_register(const Decoder *decoder, unsigned number, unsigned size) {
    if (size == 1 && !decoder->rex && number >= 4)
        return (Operand){.slot = SLOT_GENERAL + number - 4, .shift = 8, .size = 1};
    return (Operand){.slot = SLOT_GENERAL + number, .size = size};
}

Operand operand_reg(const Decoder *decoder, unsigned size) {
    return operand_register(decoder, decoder->reg, size);
}

Operand operand_rm(const Decoder *decoder, unsigned size) {
    return decoder->has_memory ? (Operand){.is_memory = true, .size = size}
                               : operand_register(decoder, decoder->rm, size);
}

Operand operand_in_opcode(const Decoder *decoder) {
    unsigned number = (decoder->opcode & 7) | (decoder->rex & REX_B ? 8 : 0);
    return operand_register(decoder, number, decoder->size);
}

static Slot read_with_flags(Decoder *decoder, Operand operand, unsigned flags) {
    if (!operand.is_memory)
        return operand.shift ? emit_extract(decoder, operand.slot, operand.shift, 1) : operand.slot;
    Slot slot = emit_temporary(decoder);
    emit_access(decoder, OP_LOAD, slot, operand.size, flags);
    return slot;
}

Slot operand_read(Decoder *decoder, Operand operand) {
    return read_with_flags(decoder, operand, 0);
}

Slot operand_read_to_modify(Decoder *decoder, Operand operand) {
    decoder->lockable = operand.is_memory;
    return read_with_flags(decoder, operand, ADDRESS_FOR_WRITE);
}

// Writing four bytes of a register clears the rest, but writing one or two does not.
static bool fills_register(Operand operand) {
    return !operand.is_memory && operand.size >= 4;
}

Slot operand_destination(Decoder *decoder, Operand operand) {
    return fills_register(operand) ? operand.slot : emit_temporary(decoder);
}

void operand_finish(Decoder *decoder, Operand operand, Slot destination) {
    if (!fills_register(operand))
        operand_write(decoder, operand, destination);
}

void operand_write(Decoder *decoder, Operand operand, Slot value) {
    if (operand.is_memory)
        emit_access(decoder, OP_STORE, value, operand.size, 0);
    else if (fills_register(operand))
        emit_move(decoder, operand.slot, value, operand.size);
    else
        EMIT(decoder, OP_INSERT, .size = operand.size, .target = operand.slot, .left = value,
             .detail = operand.shift);
}

void operand_modify(Decoder *decoder, Operand operand, Op op) {
    op.size = operand.size;
    op.left = operand_read_to_modify(decoder, operand);
    op.target = operand_destination(decoder, operand);
    *decoder->next_op++ = op;
    operand_finish(decoder, operand, op.target);
}
