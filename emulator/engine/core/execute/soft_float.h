// IEEE single and double arithmetic as SSE does it, in integers, since WebAssembly has neither
// rounding modes nor exception flags. Numbers are their bits; `size` is 4 or 8.
#ifndef MEMWALK_ENGINE_CORE_EXECUTE_SOFT_FLOAT_H
#define MEMWALK_ENGINE_CORE_EXECUTE_SOFT_FLOAT_H

#include "emulator/engine/core/ir.h"

enum {
    MXCSR_INVALID = 1 << 0,
    MXCSR_DENORMAL = 1 << 1,
    MXCSR_DIVIDE_BY_ZERO = 1 << 2,
    MXCSR_OVERFLOW = 1 << 3,
    MXCSR_UNDERFLOW = 1 << 4,
    MXCSR_INEXACT = 1 << 5,
    MXCSR_DENORMALS_ARE_ZERO = 1 << 6,
    MXCSR_MASKS_SHIFT = 7,
    MXCSR_ROUNDING_SHIFT = 13,
    MXCSR_ROUNDING = 3 << MXCSR_ROUNDING_SHIFT,
    MXCSR_FLUSH_TO_ZERO = 1 << 15,
};

typedef struct {
    uint32_t mxcsr;
    unsigned raised; // MXCSR's exception bits.
} FloatContext;

typedef enum { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE } FloatOrder;

// `function` is add, subtract, multiply, divide, minimum or maximum.
uint64_t soft_float_binary(FloatContext *context, FloatFunction function, uint64_t left,
                           uint64_t right, unsigned size);
uint64_t soft_float_root(FloatContext *context, uint64_t value, unsigned size);
FloatOrder soft_float_order(FloatContext *context, uint64_t left, uint64_t right, unsigned size,
                            bool quiet_nan_is_invalid);
uint64_t soft_float_resize(FloatContext *context, uint64_t value, unsigned size, unsigned new_size);
uint64_t soft_float_from_integer(FloatContext *context, int64_t value, unsigned size);
uint64_t soft_float_to_integer(FloatContext *context, uint64_t value, unsigned size,
                               unsigned integer_size, bool truncates);

#endif
