// The lanes of a vector, whatever their size.
#ifndef MEMWALK_ENGINE_CORE_EXECUTE_LANES_H
#define MEMWALK_ENGINE_CORE_EXECUTE_LANES_H

#include "emulator/engine/core/ir.h"

static inline unsigned lane_count(const Op *op) {
    return (op->detail & VECTOR_HALF ? 8 : 16) / op->size;
}

static inline uint64_t lane_get(const Xmm *vector, unsigned lane, unsigned size) {
    return vector->u64[lane * size / 8] >> lane * size % 8 * 8 & size_mask(size);
}

// The lane must hold zeros.
static inline void lane_fill(Xmm *vector, unsigned lane, unsigned size, uint64_t value) {
    vector->u64[lane * size / 8] |= (value & size_mask(size)) << lane * size % 8 * 8;
}

// The top bit of every byte.
static const uint64_t BYTE_SIGNS = 0x8080808080808080;

// Widens each byte's top bit to the whole byte.
static inline uint64_t bytes_from_signs(uint64_t word) {
    return ((word & BYTE_SIGNS) >> 7) * 0xff;
}

// All ones in each byte that is not zero.
static inline uint64_t bytes_not_zero(uint64_t word) {
    return bytes_from_signs(((word & ~BYTE_SIGNS) + ~BYTE_SIGNS) | word);
}

#endif
