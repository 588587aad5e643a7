// Lowers SSE floating point. A packed instruction becomes one op for each lane.
#include "emulator/engine/core/decode/lowerings.h"
#include "emulator/engine/core/decode/vector_operands.h"

typedef struct {
    FloatFunction function;
    unsigned size, result_size;
} Calculation;

static Op float_op(const Decoder *decoder, Calculation calculation) {
    bool compares = calculation.function == FLOAT_COMPARE;
    return (Op){.kind = OP_FLOAT,
                .size = calculation.size,
                .detail = calculation.function,
                .constant = compares ? decoder->immediate & 7 : calculation.result_size};
}

static Slot emit_lane(Decoder *decoder, Slot vector, unsigned lane, unsigned size) {
    Slot slot = vector + lane * size / 8;
    return lane * size % 8 ? emit_extract(decoder, slot, 32, 4) : slot;
}

// Computes the first `count` lanes into a pair of temporaries, leaving zeros in the rest.
static Slot emit_lanes(Decoder *decoder, Calculation calculation, unsigned count, Slot right) {
    Slot result = emit_temporary_pair(decoder), first_free = decoder->next_temporary;
    for (unsigned lane = 0; lane < count; lane++) {
        Op op = float_op(decoder, calculation);
        if (calculation.function <= FLOAT_COMPARE)
            op.left = emit_lane(decoder, xmm_reg(decoder), lane, op.size);
        op.right = emit_lane(decoder, right, lane, op.size);
        unsigned offset = lane * calculation.result_size;
        op.target = offset % 8 ? emit_temporary(decoder) : result + offset / 8;
        *decoder->next_op++ = op;
        if (offset % 8)
            EMIT(decoder, OP_INSERT, .size = 4, .target = result + offset / 8, .left = op.target,
                 .detail = 32);
        decoder->next_temporary = first_free;
    }
    if (count * calculation.result_size == 8)
        emit_move(decoder, result + 1, SLOT_ZERO, 8);
    return result;
}

static void emit_packed(Decoder *decoder, Calculation calculation) {
    unsigned count = calculation.size == 8 || calculation.result_size == 8 ? 2 : 4;
    Slot source = xmm_read_rm(decoder, count * calculation.size);
    Slot result = emit_lanes(decoder, calculation, count, source);
    xmm_write(decoder, xmm_reg(decoder), result, result + 1);
}

static void emit_scalar(Decoder *decoder, Calculation calculation, Slot right) {
    Op op = float_op(decoder, calculation);
    op.left = calculation.function <= FLOAT_COMPARE ? xmm_reg(decoder) : SLOT_ZERO;
    op.right = right;
    op.target = calculation.result_size == 8 ? xmm_reg(decoder) : emit_temporary(decoder);
    *decoder->next_op++ = op;
    if (calculation.result_size == 4)
        EMIT(decoder, OP_INSERT, .size = 4, .target = xmm_reg(decoder), .left = op.target);
}

static void emit_calculation(Decoder *decoder, Calculation calculation) {
    if (is_scalar(decoder))
        emit_scalar(decoder, calculation, xmm_read_rm(decoder, calculation.size));
    else
        emit_packed(decoder, calculation);
}

void lower_float(Decoder *decoder) {
    FloatFunction function = decoder->parameter;
    unsigned size = float_size(decoder);
    decoder->illegal |= size == 8 && function >= FLOAT_RECIPROCAL;
    emit_calculation(decoder, (Calculation){function, size, size});
}

void lower_float_resize(Decoder *decoder) {
    unsigned size = float_size(decoder);
    emit_calculation(decoder, (Calculation){FLOAT_RESIZE, size, size == 8 ? 4 : 8});
}

void lower_float_flags(Decoder *decoder) {
    decoder->illegal |= is_scalar(decoder);
    Slot right = xmm_read_rm(decoder, float_size(decoder));
    EMIT(decoder, OP_FLOAT_FLAGS, .size = float_size(decoder), .left = xmm_reg(decoder),
         .right = right, .detail = decoder->parameter);
}

// cvtsi2ss and cvtsi2sd, or from an MMX register cvtpi2ps and cvtpi2pd.
void lower_float_from_integer(Decoder *decoder) {
    Calculation calculation = {FLOAT_FROM_INTEGER, 4, float_size(decoder)};
    if (is_scalar(decoder)) {
        calculation.size = integer_size(decoder);
        emit_scalar(decoder, calculation,
                    operand_read(decoder, operand_rm(decoder, calculation.size)));
        return;
    }
    Slot result = emit_lanes(decoder, calculation, 2, mmx_read_rm(decoder, 8));
    emit_move(decoder, xmm_reg(decoder), result, 8);
    if (calculation.result_size == 8)
        emit_move(decoder, xmm_reg(decoder) + 1, result + 1, 8);
}

// cvtss2si and cvtsd2si, or into an MMX register cvtps2pi and cvtpd2pi, and their truncating forms.
void lower_float_to_integer(Decoder *decoder) {
    Calculation calculation = {decoder->parameter, float_size(decoder), 4};
    if (!is_scalar(decoder)) {
        Slot source = xmm_read_rm(decoder, 2 * calculation.size);
        mmx_write(decoder, decoder->reg, emit_lanes(decoder, calculation, 2, source));
        return;
    }
    calculation.result_size = integer_size(decoder);
    Op op = float_op(decoder, calculation);
    op.right = xmm_read_rm(decoder, calculation.size);
    op.target = SLOT_GENERAL + decoder->reg;
    *decoder->next_op++ = op;
}

// cvtdq2ps, cvtps2dq and cvttps2dq.
void lower_convert_singles(Decoder *decoder) {
    static const uint8_t FUNCTIONS[4] = {FLOAT_FROM_INTEGER, FLOAT_TO_INTEGER, FLOAT_TRUNCATE};
    decoder->illegal |= decoder->prefix == PREFIX_F2;
    emit_packed(decoder, (Calculation){FUNCTIONS[decoder->prefix], 4, 4});
}

// cvttpd2dq, cvtdq2pd and cvtpd2dq.
void lower_convert_doubles(Decoder *decoder) {
    decoder->illegal |= decoder->prefix == PREFIX_NONE;
    FloatFunction function = decoder->prefix == PREFIX_66 ? FLOAT_TRUNCATE : FLOAT_TO_INTEGER;
    emit_packed(decoder, decoder->prefix == PREFIX_F3 ? (Calculation){FLOAT_FROM_INTEGER, 4, 8}
                                                      : (Calculation){function, 8, 4});
}
