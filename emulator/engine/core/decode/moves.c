// Lowers the instructions that move integers about.
#include "emulator/engine/core/decode/lowerings.h"

// Zero-extends `source` into a register.
static void emit_widening_move(Decoder *decoder, Operand target, Operand source) {
    Slot result = operand_destination(decoder, target);
    if (source.is_memory)
        emit_access(decoder, OP_LOAD, result, source.size, 0);
    else
        EMIT(decoder, OP_MOVE, .size = source.size, .target = result, .left = source.slot,
             .detail = source.shift);
    operand_finish(decoder, target, result);
}

void lower_move_to_rm(Decoder *decoder) {
    Slot value = operand_read(decoder, operand_reg(decoder, decoder->size));
    operand_write(decoder, operand_rm(decoder, decoder->size), value);
}

void lower_move_to_reg(Decoder *decoder) {
    emit_widening_move(decoder, operand_reg(decoder, decoder->size),
                       operand_rm(decoder, decoder->size));
}

void lower_store_non_temporal(Decoder *decoder) {
    decoder->illegal |= !decoder->has_memory || decoder->prefix;
    lower_move_to_rm(decoder);
}

static void emit_write_constant(Decoder *decoder, Operand operand, uint64_t value) {
    if (operand.is_memory || operand.size < 4)
        operand_write(decoder, operand, emit_constant(decoder, value));
    else
        EMIT(decoder, OP_CONSTANT, .size = 8, .target = operand.slot,
             .constant = value & size_mask(operand.size));
}

void lower_move_immediate_to_rm(Decoder *decoder) {
    decoder->illegal |= decoder_group(decoder) != 0;
    emit_write_constant(decoder, operand_rm(decoder, decoder->size), decoder->immediate);
}

void lower_move_immediate_to_register(Decoder *decoder) {
    emit_write_constant(decoder, operand_in_opcode(decoder), decoder->immediate);
}

void lower_move_zero_extended(Decoder *decoder) {
    emit_widening_move(decoder, operand_reg(decoder, decoder->size),
                       operand_rm(decoder, decoder->parameter));
}

static void emit_sign_extend(Decoder *decoder, Operand target, Slot source, unsigned source_size) {
    Slot result = operand_destination(decoder, target);
    EMIT(decoder, OP_SIGN_EXTEND, .size = target.size, .target = result, .left = source,
         .detail = source_size);
    operand_finish(decoder, target, result);
}

void lower_move_sign_extended(Decoder *decoder) {
    decoder->illegal |= decoder->parameter == 4 && !decoder->long_mode;
    unsigned size = decoder->parameter < decoder->size ? decoder->parameter : decoder->size;
    Slot source = operand_read(decoder, operand_rm(decoder, size));
    emit_sign_extend(decoder, operand_reg(decoder, decoder->size), source, size);
}

void lower_widen_accumulator(Decoder *decoder) {
    emit_sign_extend(decoder, operand_register(decoder, RAX, decoder->size), SLOT_RAX,
                     decoder->size / 2);
}

// Extends the top byte, then the top byte of that, which is all sign.
void lower_spread_sign(Decoder *decoder) {
    Slot top = emit_extract(decoder, SLOT_RAX, 8 * decoder->size - 8, 1);
    EMIT(decoder, OP_SIGN_EXTEND, .size = 2, .target = top, .left = top, .detail = 1);
    emit_sign_extend(decoder, operand_register(decoder, RDX, decoder->size),
                     emit_extract(decoder, top, 8, 1), 1);
}

void lower_move_if(Decoder *decoder) {
    Slot source = operand_read(decoder, operand_rm(decoder, decoder->size));
    operand_modify(decoder, operand_reg(decoder, decoder->size),
                   (Op){.kind = OP_SELECT, .right = source, .detail = decoder->opcode & 15});
}

void lower_set_if(Decoder *decoder) {
    Slot value = emit_temporary(decoder);
    EMIT(decoder, OP_SET_IF, .size = 1, .target = value, .detail = decoder->opcode & 15);
    operand_write(decoder, operand_rm(decoder, 1), value);
}

void lower_load_address(Decoder *decoder) {
    Operand target = operand_reg(decoder, decoder->size);
    Slot result = operand_destination(decoder, target);
    decoder->segment = SLOT_ZERO;
    emit_access(decoder, OP_ADDRESS, result, target.size, 0);
    operand_finish(decoder, target, result);
}

static void emit_exchange(Decoder *decoder, Operand first, Operand second) {
    Slot old = operand_read_to_modify(decoder, first);
    if (old == first.slot)
        old = emit_extract(decoder, old, 0, first.size);
    operand_write(decoder, first, operand_read(decoder, second));
    operand_write(decoder, second, old);
}

void lower_exchange(Decoder *decoder) {
    emit_exchange(decoder, operand_rm(decoder, decoder->size), operand_reg(decoder, decoder->size));
}

void lower_exchange_accumulator(Decoder *decoder) {
    Operand other = operand_in_opcode(decoder);
    if (other.slot != SLOT_RAX) // Otherwise it is nop or pause.
        emit_exchange(decoder, other, operand_register(decoder, RAX, decoder->size));
}

void lower_table_look_up(Decoder *decoder) {
    decoder->illegal |= decoder->address_size == 2;
    decoder->has_memory = true;
    decoder->memory =
        (MemoryOperand){.base = SLOT_RBX, .index = emit_extract(decoder, SLOT_RAX, 0, 1)};
    emit_widening_move(decoder, operand_register(decoder, RAX, 1), operand_rm(decoder, 1));
}

void lower_string(Decoder *decoder) {
    unsigned repeat = decoder->prefix == PREFIX_F3   ? STRING_REPEAT
                      : decoder->prefix == PREFIX_F2 ? STRING_REPEAT | STRING_UNTIL_EQUAL
                                                     : 0;
    decoder->illegal |= decoder->address_size == 2;
    EMIT(decoder, OP_STRING, .size = decoder->size, .left = decoder->segment,
         .detail = decoder->parameter | repeat, .constant = decoder->address_size);
}

enum { SEGMENT_ES, SEGMENT_CS, SEGMENT_SS, SEGMENT_DS, SEGMENT_FS, SEGMENT_GS, SEGMENT_COUNT };

// Gives the selectors that Linux does.
void lower_read_segment(Decoder *decoder) {
    static const uint8_t SELECTORS[2][SEGMENT_COUNT] = {{0x2b, 0x23, 0x2b, 0x2b}, {0, 0x33, 0x2b}};
    unsigned segment = decoder_group(decoder);
    Slot value = emit_temporary(decoder);
    if (segment >= SEGMENT_COUNT)
        decoder->illegal = true;
    else if (segment == SEGMENT_GS && !decoder->long_mode)
        EMIT(decoder, OP_READ_SPECIAL, .target = value, .detail = SPECIAL_GS_SELECTOR);
    else
        value = emit_constant(decoder, SELECTORS[decoder->long_mode][segment]);
    operand_write(decoder, operand_rm(decoder, decoder->has_memory ? 2 : decoder->size), value);
}

// Segment bases are set by system calls, so the selector is read and dropped.
void lower_write_segment(Decoder *decoder) {
    unsigned segment = decoder_group(decoder);
    decoder->illegal |= segment == SEGMENT_CS || segment >= SEGMENT_COUNT;
    operand_read(decoder, operand_rm(decoder, 2));
}
