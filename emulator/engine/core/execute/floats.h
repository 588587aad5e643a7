// When the host's own floating point gives exactly what SSE would.
#ifndef MEMWALK_ENGINE_CORE_EXECUTE_FLOATS_H
#define MEMWALK_ENGINE_CORE_EXECUTE_FLOATS_H

#include "emulator/engine/core/execute/soft_float.h"

// Rounding is to nearest, and "inexact" is masked and already raised, so it need not be detected.
enum {
    MXCSR_ORDINARY = MXCSR_INEXACT | MXCSR_INEXACT << MXCSR_MASKS_SHIFT,
    MXCSR_ORDINARY_MASK = MXCSR_ORDINARY | MXCSR_ROUNDING,
};

// Ordinary magnitudes lie well inside the normal range: no sum, product or quotient of two of them
// overflows or underflows. They are tested on the bits moved to the top, less the sign.
static inline uint64_t ordinary_lowest(unsigned size) {
    return size == 8 ? (1023ULL - 500) << 53 : (127ULL - 60) << 56;
}

static inline uint64_t ordinary_span(unsigned size) {
    return size == 8 ? 1000ULL << 53 : 120ULL << 56;
}

static inline bool float_is_ordinary(uint64_t bits, unsigned size) {
    uint64_t magnitude = bits << (spare_bits(size) + 1);
    return magnitude - ordinary_lowest(size) < ordinary_span(size) || !magnitude;
}

#endif
