// Packed integer arithmetic and shuffles.
#include "emulator/engine/core/execute/execute.h"
#include "emulator/engine/core/execute/lanes.h"

static uint64_t saturate(int64_t value, unsigned size, bool is_signed) {
    int64_t largest = size_mask(size) >> is_signed, smallest = is_signed ? -largest - 1 : 0;
    return value < smallest ? smallest : value > largest ? largest : value;
}

static uint64_t sum_of_differences(uint64_t left, uint64_t right) {
    unsigned sum = 0;
    for (unsigned shift = 0; shift < 64; shift += 8)
        sum += abs((uint8_t)(left >> shift) - (uint8_t)(right >> shift));
    return sum;
}

static uint64_t multiply_add(uint64_t left, uint64_t right) {
    return sign_extend(left, 2) * sign_extend(right, 2) +
           sign_extend(left >> 16, 2) * sign_extend(right >> 16, 2);
}

static uint64_t compute_lane(VectorFunction function, uint64_t left, uint64_t right,
                             unsigned size) {
    int64_t signed_left = sign_extend(left, size), signed_right = sign_extend(right, size);
    unsigned bits = 8 * size;
    switch (function) {
    case VECTOR_ADD: return left + right;
    case VECTOR_ADD_SIGNED: return saturate(signed_left + signed_right, size, true);
    case VECTOR_ADD_UNSIGNED: return saturate(left + right, size, false);
    case VECTOR_SUBTRACT: return left - right;
    case VECTOR_SUBTRACT_SIGNED: return saturate(signed_left - signed_right, size, true);
    case VECTOR_SUBTRACT_UNSIGNED: return saturate(left - right, size, false);
    case VECTOR_EQUAL: return -(uint64_t)(left == right);
    case VECTOR_GREATER: return -(uint64_t)(signed_left > signed_right);
    case VECTOR_MINIMUM_SIGNED: return signed_left < signed_right ? left : right;
    case VECTOR_MINIMUM_UNSIGNED: return left < right ? left : right;
    case VECTOR_MAXIMUM_SIGNED: return signed_left > signed_right ? left : right;
    case VECTOR_MAXIMUM_UNSIGNED: return left > right ? left : right;
    case VECTOR_AVERAGE: return (left + right + 1) / 2;
    case VECTOR_MULTIPLY_LOW: return left * right;
    case VECTOR_MULTIPLY_HIGH_SIGNED: return signed_left * signed_right >> 16;
    case VECTOR_MULTIPLY_HIGH_UNSIGNED: return left * right >> 16;
    case VECTOR_MULTIPLY_HALVES: return (uint64_t)(uint32_t)left * (uint32_t)right;
    case VECTOR_MULTIPLY_ADD: return multiply_add(left, right);
    case VECTOR_SUM_DIFFERENCES: return sum_of_differences(left, right);
    case VECTOR_SHIFT_LEFT: return right < bits ? left << right : 0;
    case VECTOR_SHIFT_RIGHT: return right < bits ? left >> right : 0;
    default: return signed_left >> (right < bits ? right : bits - 1);
    }
}

// Which lane of left, or from `count` on of right, a rearrangement puts in `lane`; -1 for zeros.
static int source_lane(const Op *op, VectorFunction function, int lane, int count) {
    int choice = op->constant, half = count / 2;
    int selected = op->size == 8 ? choice >> lane & 1 : choice >> lane % 4 * 2 & 3;
    switch (function) {
    case VECTOR_BYTES_LEFT: return lane >= choice ? lane - choice : -1;
    case VECTOR_BYTES_RIGHT: return lane + choice < count ? lane + choice : -1;
    case VECTOR_UNPACK_LOW: return lane % 2 * count + lane / 2;
    case VECTOR_UNPACK_HIGH: return lane % 2 * count + lane / 2 + half;
    case VECTOR_SHUFFLE: return (lane < half ? 0 : count) + selected;
    case VECTOR_SHUFFLE_LOW: return lane < 4 ? selected : lane;
    default: return lane < 4 ? lane : 4 + selected;
    }
}

static uint64_t either_lane(const Xmm *left, const Xmm *right, int lane, int count, unsigned size) {
    return lane < 0       ? 0
           : lane < count ? lane_get(left, lane, size)
                          : lane_get(right, lane - count, size);
}

static Xmm compute_by_lanes(const Op *op, VectorFunction function, Xmm left, Xmm right) {
    Xmm result = {0};
    unsigned size = op->size;
    int count = lane_count(op);
    if (function >= VECTOR_BYTES_LEFT) {
        for (int i = 0; i < count; i++)
            lane_fill(&result, i, size,
                      either_lane(&left, &right, source_lane(op, function, i, count), count, size));
    } else if (function >= VECTOR_PACK_SIGNED) {
        for (int i = 0; i < 2 * count; i++)
            lane_fill(&result, i, size / 2,
                      saturate(sign_extend(either_lane(&left, &right, i, count, size), size),
                               size / 2, function == VECTOR_PACK_SIGNED));
    } else {
        for (int i = 0; i < count; i++) {
            uint64_t second =
                function >= VECTOR_SHIFT_LEFT ? right.u64[0] : lane_get(&right, i, size);
            lane_fill(&result, i, size,
                      compute_lane(function, lane_get(&left, i, size), second, size));
        }
    }
    return result;
}

// All ones in each byte of left that is at least the byte of right.
static uint64_t bytes_at_least(uint64_t left, uint64_t right) {
    uint64_t low_bits_at_least = (left | BYTE_SIGNS) - (right & ~BYTE_SIGNS);
    return bytes_from_signs((left & ~right) | (~(left ^ right) & low_bits_at_least));
}

// Does eight bytes at once, for the functions that glibc's string routines live on.
static bool compute_word(VectorFunction function, unsigned size, uint64_t *left, uint64_t right) {
    switch (function) {
    case VECTOR_AND: *left &= right; return true;
    case VECTOR_AND_NOT: *left = ~*left & right; return true;
    case VECTOR_OR: *left |= right; return true;
    case VECTOR_XOR: *left ^= right; return true;
    default: break;
    }
    if (size != 1)
        return false;
    switch (function) {
    case VECTOR_EQUAL: *left = ~bytes_not_zero(*left ^ right); return true;
    case VECTOR_MINIMUM_UNSIGNED:
        *left ^= (*left ^ right) & bytes_at_least(*left, right);
        return true;
    case VECTOR_SUBTRACT:
        *left = ((*left | BYTE_SIGNS) - (right & ~BYTE_SIGNS)) ^ ((*left ^ ~right) & BYTE_SIGNS);
        return true;
    default: return false;
    }
}

Xmm vector_compute(const Op *op, Xmm left, Xmm right) {
    VectorFunction function = op->detail & VECTOR_FUNCTION;
    if (compute_word(function, op->size, &left.u64[0], right.u64[0]) &&
        compute_word(function, op->size, &left.u64[1], right.u64[1]))
        return left;
    return compute_by_lanes(op, function, left, right);
}

// The multiplication gathers the eight top bits in the top byte.
static unsigned byte_signs(uint64_t word) {
    return (word & BYTE_SIGNS) * 0x0002040810204081 >> 56;
}

unsigned vector_sign_mask(const Op *op, Xmm value) {
    if (op->size == 1)
        return byte_signs(value.u64[0]) | (op->detail ? 0 : byte_signs(value.u64[1]) << 8);
    unsigned mask = 0;
    for (unsigned i = 0; i < lane_count(op); i++)
        mask |= lane_get(&value, i, op->size) >> (8 * op->size - 1) << i;
    return mask;
}
