// Lowers the moves and the integer operations of MMX, SSE and SSE2.
#include "emulator/engine/core/decode/lowerings.h"
#include "emulator/engine/core/decode/vector_operands.h"

// For opcodes that work on MMX registers with no prefix and on xmm registers with 0x66.
static bool is_mmx(Decoder *decoder) {
    decoder->illegal |= is_scalar(decoder);
    return decoder->prefix == PREFIX_NONE;
}

static Slot read_vector(Decoder *decoder, unsigned number) {
    return is_mmx(decoder) ? mmx_read(decoder, number) : xmm_slot(number);
}

static void emit_on_register(Decoder *decoder, unsigned number, VectorFunction function,
                             unsigned lane, Slot right) {
    bool mmx = is_mmx(decoder);
    Slot left = read_vector(decoder, number);
    EMIT(decoder, OP_VECTOR, .size = lane, .target = left, .left = left, .right = right,
         .detail = function | (mmx ? VECTOR_HALF : 0), .constant = (uint8_t)decoder->immediate);
    if (mmx)
        mmx_write(decoder, number, left);
}

// The idioms that give all zeros or all ones, whatever the register held.
static bool ignores_value(const Decoder *decoder, VectorFunction function) {
    return !decoder->has_memory && decoder->reg == decoder->rm &&
           (function == VECTOR_XOR || function == VECTOR_AND_NOT || function == VECTOR_SUBTRACT ||
            function == VECTOR_EQUAL || function == VECTOR_GREATER);
}

static void emit_xmm_function(Decoder *decoder, VectorFunction function, unsigned lane) {
    Slot target = xmm_reg(decoder);
    if (ignores_value(decoder, function)) {
        Slot value = emit_constant(decoder, function == VECTOR_EQUAL ? UINT64_MAX : 0);
        xmm_write(decoder, target, value, value);
        return;
    }
    Slot right = xmm_read_rm(decoder, 16);
    if (function == VECTOR_UNPACK_LOW && lane == 8)
        emit_move(decoder, target + 1, right, 8);
    else
        EMIT(decoder, OP_VECTOR, .size = lane, .target = target, .left = target, .right = right,
             .detail = function, .constant = (uint8_t)decoder->immediate);
}

void lower_vector(Decoder *decoder) {
    VectorFunction function = decoder->parameter;
    if (is_mmx(decoder))
        emit_on_register(decoder, decoder->reg, function, decoder->size,
                         mmx_read_rm(decoder, function == VECTOR_UNPACK_LOW ? 4 : 8));
    else
        emit_xmm_function(decoder, function, decoder->size);
}

void lower_vector_xmm_only(Decoder *decoder) {
    decoder->illegal |= decoder->prefix != PREFIX_66;
    lower_vector(decoder);
}

void lower_vector_float(Decoder *decoder) {
    decoder->illegal |= is_scalar(decoder);
    bool bitwise = decoder->parameter <= VECTOR_XOR;
    emit_xmm_function(decoder, decoder->parameter, bitwise ? 8 : float_size(decoder));
}

void lower_vector_shift_group(Decoder *decoder) {
    static const uint8_t FUNCTIONS[8] = {[2] = VECTOR_SHIFT_RIGHT,
                                         [3] = VECTOR_BYTES_RIGHT,
                                         [4] = VECTOR_SHIFT_SIGNED,
                                         [6] = VECTOR_SHIFT_LEFT,
                                         [7] = VECTOR_BYTES_LEFT};
    VectorFunction function = FUNCTIONS[decoder_group(decoder)];
    bool by_bytes = function >= VECTOR_BYTES_LEFT;
    decoder->illegal |= !function || decoder->has_memory ||
                        (by_bytes && (decoder->size != 8 || is_mmx(decoder))) ||
                        (function == VECTOR_SHIFT_SIGNED && decoder->size == 8);
    Slot count = emit_temporary_pair(decoder);
    EMIT(decoder, OP_CONSTANT, .size = 8, .target = count, .constant = (uint8_t)decoder->immediate);
    emit_on_register(decoder, decoder->rm, function, by_bytes ? 1 : decoder->size, count);
}

// pshufw, pshufd, pshufhw and pshuflw.
void lower_shuffle_integers(Decoder *decoder) {
    static const uint8_t FUNCTIONS[] = {VECTOR_SHUFFLE_LOW | VECTOR_HALF, VECTOR_SHUFFLE,
                                        VECTOR_SHUFFLE_HIGH, VECTOR_SHUFFLE_LOW};
    bool mmx = decoder->prefix == PREFIX_NONE;
    Slot source = mmx ? mmx_read_rm(decoder, 8) : xmm_read_rm(decoder, 16);
    EMIT(decoder, OP_VECTOR, .size = decoder->prefix == PREFIX_66 ? 4 : 2,
         .target = mmx ? source : xmm_reg(decoder), .left = source, .right = source,
         .detail = FUNCTIONS[decoder->prefix], .constant = (uint8_t)decoder->immediate);
    if (mmx)
        mmx_write(decoder, decoder->reg, source);
}

void lower_shuffle_floats(Decoder *decoder) {
    decoder->illegal |= is_scalar(decoder);
    emit_xmm_function(decoder, VECTOR_SHUFFLE, float_size(decoder));
}

// movmskps, movmskpd and pmovmskb.
void lower_sign_mask(Decoder *decoder) {
    bool of_bytes = decoder->size == 1, mmx = is_mmx(decoder) && of_bytes;
    decoder->illegal |= decoder->has_memory;
    Slot source = mmx ? mmx_read(decoder, decoder->rm) : xmm_slot(decoder->rm);
    EMIT(decoder, OP_SIGN_MASK, .size = of_bytes ? 1 : float_size(decoder),
         .target = SLOT_GENERAL + decoder->reg, .left = source, .detail = mmx ? VECTOR_HALF : 0);
}

static void emit_move_whole(Decoder *decoder, bool stores, unsigned flags) {
    Slot reg = xmm_reg(decoder), rm = xmm_slot(decoder->rm), source = stores ? reg : rm;
    if (decoder->has_memory)
        emit_access(decoder, stores ? OP_STORE : OP_LOAD, reg, 16, flags);
    else
        xmm_write(decoder, stores ? rm : reg, source, source + 1);
}

// movups, movupd, movss and movsd.
void lower_move_floats(Decoder *decoder) {
    bool stores = decoder->opcode & 1;
    Slot reg = xmm_reg(decoder), rm = xmm_slot(decoder->rm);
    if (!is_scalar(decoder)) {
        emit_move_whole(decoder, stores, 0);
    } else if (!decoder->has_memory) {
        EMIT(decoder, float_size(decoder) == 8 ? OP_MOVE : OP_INSERT, .size = float_size(decoder),
             .target = stores ? rm : reg, .left = stores ? reg : rm);
    } else {
        emit_access(decoder, stores ? OP_STORE : OP_LOAD, reg, float_size(decoder), 0);
        if (!stores)
            emit_move(decoder, reg + 1, SLOT_ZERO, 8);
    }
}

void lower_move_aligned(Decoder *decoder) {
    decoder->illegal |= is_scalar(decoder);
    emit_move_whole(decoder, decoder->opcode & 1, ADDRESS_ALIGNED);
}

// movlps, movhps and their kin. The parameter says which half.
void lower_move_half(Decoder *decoder) {
    bool stores = decoder->opcode & 1;
    Slot half = xmm_reg(decoder) + decoder->parameter;
    decoder->illegal |= is_scalar(decoder);
    if (decoder->has_memory || stores || decoder->prefix)
        emit_access(decoder, stores ? OP_STORE : OP_LOAD, half, 8, 0);
    else
        emit_move(decoder, half, xmm_slot(decoder->rm) + !decoder->parameter, 8);
}

static void emit_store_mmx(Decoder *decoder) {
    Slot value = mmx_read(decoder, decoder->reg);
    if (decoder->has_memory)
        emit_access(decoder, OP_STORE, value, 8, 0);
    else
        mmx_write(decoder, decoder->rm, value);
}

// movq on MMX registers, movdqa and movdqu.
void lower_move_integers(Decoder *decoder) {
    bool stores = decoder->opcode & 0x10;
    decoder->illegal |= decoder->prefix == PREFIX_F2;
    if (decoder->prefix != PREFIX_NONE)
        emit_move_whole(decoder, stores, decoder->prefix == PREFIX_66 ? ADDRESS_ALIGNED : 0);
    else if (stores)
        emit_store_mmx(decoder);
    else
        mmx_write(decoder, decoder->reg, mmx_read_rm(decoder, 8));
}

// The non-temporal stores.
void lower_store_vector(Decoder *decoder) {
    decoder->illegal |= !decoder->has_memory;
    if (is_mmx(decoder) && decoder->opcode == (TWO_BYTE | 0xe7))
        emit_store_mmx(decoder);
    else
        emit_move_whole(decoder, true, ADDRESS_ALIGNED);
}

void lower_move_word_to_vector(Decoder *decoder) {
    unsigned size = integer_size(decoder);
    Slot value = operand_read(decoder, operand_rm(decoder, size));
    if (is_mmx(decoder)) {
        mmx_write(decoder, decoder->reg, emit_extract(decoder, value, 0, size));
    } else {
        emit_move(decoder, xmm_reg(decoder), value, size);
        emit_move(decoder, xmm_reg(decoder) + 1, SLOT_ZERO, 8);
    }
}

void lower_move_word_from_vector(Decoder *decoder) {
    if (decoder->prefix == PREFIX_F3) // This one is movq into an xmm register.
        xmm_write(decoder, xmm_reg(decoder), xmm_read_rm(decoder, 8), SLOT_ZERO);
    else
        operand_write(decoder, operand_rm(decoder, integer_size(decoder)),
                      read_vector(decoder, decoder->reg));
}

// movq from an xmm register, movq2dq and movdq2q.
void lower_move_quadword(Decoder *decoder) {
    decoder->illegal |= !decoder->prefix || (is_scalar(decoder) && decoder->has_memory);
    if (decoder->prefix == PREFIX_F3)
        xmm_write(decoder, xmm_reg(decoder), mmx_read(decoder, decoder->rm), SLOT_ZERO);
    else if (decoder->prefix == PREFIX_F2)
        mmx_write(decoder, decoder->reg, xmm_slot(decoder->rm));
    else if (decoder->has_memory)
        emit_access(decoder, OP_STORE, xmm_reg(decoder), 8, 0);
    else
        xmm_write(decoder, xmm_slot(decoder->rm), xmm_reg(decoder), SLOT_ZERO);
}

static unsigned word_lane(Decoder *decoder) {
    return decoder->immediate & (is_mmx(decoder) ? 3 : 7);
}

void lower_insert_word(Decoder *decoder) {
    unsigned lane = word_lane(decoder);
    Slot word = operand_read(decoder, operand_rm(decoder, 2));
    Slot vector = read_vector(decoder, decoder->reg);
    EMIT(decoder, OP_INSERT, .size = 2, .target = vector + lane / 4, .left = word,
         .detail = lane % 4 * 16);
    if (is_mmx(decoder))
        mmx_write(decoder, decoder->reg, vector);
}

void lower_extract_word(Decoder *decoder) {
    unsigned lane = word_lane(decoder);
    decoder->illegal |= decoder->has_memory;
    Slot vector = read_vector(decoder, decoder->rm);
    EMIT(decoder, OP_MOVE, .size = 2, .target = SLOT_GENERAL + decoder->reg,
         .left = vector + lane / 4, .detail = lane % 4 * 16);
}

void lower_masked_store(Decoder *decoder) {
    decoder->illegal |= decoder->has_memory || decoder->address_size == 2;
    decoder->has_memory = true;
    decoder->memory = (MemoryOperand){.base = SLOT_RDI};
    Slot address = emit_address(decoder);
    Slot bytes = read_vector(decoder, decoder->reg), mask = read_vector(decoder, decoder->rm);
    EMIT(decoder, OP_MASKED_STORE, .size = is_mmx(decoder) ? 8 : 16, .target = address,
         .left = bytes, .right = mask);
}

void lower_empty_mmx(Decoder *decoder) {
    decoder->illegal |= decoder->prefix != PREFIX_NONE;
    EMIT(decoder, OP_WRITE_SPECIAL, .detail = SPECIAL_X87_TAGS);
}
