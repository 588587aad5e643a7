// Operands in xmm and MMX registers. An MMX register has no slot, so it passes through a temporary.
#ifndef MEMWALK_ENGINE_CORE_DECODE_VECTOR_OPERANDS_H
#define MEMWALK_ENGINE_CORE_DECODE_VECTOR_OPERANDS_H

#include "emulator/engine/core/decode/decoder.h"

static inline Slot xmm_slot(unsigned number) {
    return SLOT_XMM + 2 * number;
}

static inline Slot xmm_reg(const Decoder *decoder) {
    return xmm_slot(decoder->reg);
}

// `size` bytes are loaded if the operand is in memory, and 16 must be aligned.
static inline Slot xmm_read_rm(Decoder *decoder, unsigned size) {
    if (!decoder->has_memory)
        return xmm_slot(decoder->rm);
    Slot slot = emit_temporary_pair(decoder);
    emit_access(decoder, OP_LOAD, slot, size, size == 16 ? ADDRESS_ALIGNED : 0);
    return slot;
}

static inline void xmm_write(Decoder *decoder, Slot target, Slot low, Slot high) {
    emit_move(decoder, target, low, 8);
    emit_move(decoder, target + 1, high, 8);
}

static inline Slot mmx_read(Decoder *decoder, unsigned number) {
    Slot slot = emit_temporary_pair(decoder);
    EMIT(decoder, OP_READ_SPECIAL, .target = slot, .detail = SPECIAL_MMX + (number & 7));
    return slot;
}

static inline Slot mmx_read_rm(Decoder *decoder, unsigned size) {
    return decoder->has_memory ? xmm_read_rm(decoder, size) : mmx_read(decoder, decoder->rm);
}

static inline void mmx_write(Decoder *decoder, unsigned number, Slot value) {
    EMIT(decoder, OP_WRITE_SPECIAL, .left = value, .detail = SPECIAL_MMX + (number & 7));
}

// Whether the prefix makes this the scalar form of a floating-point instruction.
static inline bool is_scalar(const Decoder *decoder) {
    return decoder->prefix >= PREFIX_F3;
}

static inline unsigned float_size(const Decoder *decoder) {
    return decoder->prefix == PREFIX_66 || decoder->prefix == PREFIX_F2 ? 8 : 4;
}

// Of a general register that an SSE instruction uses; 0x66 selects the instruction instead.
static inline unsigned integer_size(const Decoder *decoder) {
    return decoder->rex & REX_W ? 8 : 4;
}

#endif
