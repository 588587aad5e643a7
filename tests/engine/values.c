#include <string.h>

#include "tests/engine/trial.h"

uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

unsigned random_below(uint64_t *seed, unsigned limit) {
    return random_bits(seed) % limit;
}

uint64_t random_integer(uint64_t *seed) {
    uint64_t bits = random_bits(seed);
    uint64_t near_zero = (uint64_t)random_below(seed, 5) - 2;
    switch (random_below(seed, 8)) {
    case 0: return near_zero;
    case 1: return bits % 70;
    case 2: return (UINT64_C(1) << ((8 << bits % 4) - bits / 4 % 2) % 64) + near_zero;
    case 3: return bits >> random_below(seed, 64);
    case 4: return bits << random_below(seed, 64);
    default: return bits;
    }
}

static uint64_t random_fraction(uint64_t *seed) {
    uint64_t bits = random_bits(seed);
    unsigned shift = random_below(seed, 64);
    const uint64_t choices[] = {0, UINT64_MAX << shift, bits << shift, bits >> shift, bits, bits};
    return choices[random_below(seed, 6)];
}

static unsigned random_exponent(uint64_t *seed, unsigned width) {
    static const int landmarks[] = {15, 31, 59, 63, 127, -126, -149, 1023, -1022, -1074};
    unsigned highest = (1U << width) - 1;
    unsigned bias = highest / 2;
    switch (random_below(seed, 16)) {
    case 0: return 0;
    case 1: return highest;
    case 2: return (random_below(seed, 9) - 4) & highest;
    case 3: return random_bits(seed) & highest;
    case 4:
    case 5: return (bias + landmarks[random_below(seed, 10)] + random_below(seed, 3) - 1) & highest;
    case 6:
    case 7: return bias + random_below(seed, 140) - 70;
    default: return bias + random_below(seed, 10) - 5;
    }
}

static uint64_t random_ieee(uint64_t *seed, unsigned size, unsigned exponent_width) {
    unsigned fraction_width = size - 1 - exponent_width;
    uint64_t head = random_below(seed, 2) << exponent_width | random_exponent(seed, exponent_width);
    return head << fraction_width | random_fraction(seed) >> (64 - fraction_width);
}

Xmm random_vector(uint64_t *seed) {
    Xmm vector;
    unsigned kind = random_below(seed, 4);
    for (int i = 0; i < 2; i++)
        vector.u64[i] = kind == 0 ? random_ieee(seed, 64, 11) : random_integer(seed);
    for (int i = 0; kind == 1 && i < 4; i++)
        vector.u32[i] = random_ieee(seed, 32, 8);
    for (int i = 0; kind == 2 && i < 8; i++)
        vector.u16[i] = random_integer(seed);
    return vector;
}

Float80 random_float80(uint64_t *seed) {
    unsigned exponent = random_exponent(seed, 15);
    bool integer_bit = (exponent != 0) != (random_below(seed, 64) == 0);
    return (Float80){(uint64_t)integer_bit << 63 | random_fraction(seed) >> 1,
                     random_below(seed, 2) << 15 | exponent};
}

static void random_x87(uint64_t *seed, X87 *x87) {
    unsigned top = random_below(seed, 8);
    unsigned depth = random_below(seed, 8) ? 7 : random_below(seed, 9);
    x87->status = top << 11 | (random_bits(seed) & 0x4700);
    for (unsigned i = 0; i < depth; i++)
        x87->in_use |= 1 << (top + i) % 8;
    static const unsigned precisions[] = {0, 2, 3, 3};
    if (random_below(seed, 2))
        x87->control = 0x7f | precisions[random_below(seed, 4)] << 8 | random_below(seed, 4) << 10;
}

void random_state(uint64_t *seed, CpuMode mode, InstructionGroup group, TrialState *state) {
    enum { RANDOM_FLAGS = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_DF | FLAG_OF };
    Registers *registers = &state->registers;
    *registers = registers_initial();
    registers->rip = TRIAL_CODE;
    registers->rflags |= random_bits(seed) & RANDOM_FLAGS;
    for (int i = 0; i < (mode == MODE_64 ? 16 : 8); i++) {
        registers->general[i] = random_integer(seed) & (mode == MODE_64 ? UINT64_MAX : UINT32_MAX);
        registers->xmm[i] = random_vector(seed);
    }
    registers->general[RSP] = TRIAL_DATA + GUEST_PAGE_SIZE - 64 + 4 * random_below(seed, 32);
    for (int i = 0; i < 8; i++)
        registers->x87.data[i] = random_float80(seed);
    if (group == GROUP_X87)
        random_x87(seed, &registers->x87);
    if (group == GROUP_SSE && random_below(seed, 4) == 0)
        registers->mxcsr |= random_below(seed, 4) << 13;
    // Operands lie near the boundary between the two pages.
    memset(state->data, 0, sizeof state->data);
    for (size_t at = GUEST_PAGE_SIZE - 256; at < GUEST_PAGE_SIZE + 256; at += sizeof(Xmm)) {
        Xmm vector = random_vector(seed);
        if (group == GROUP_X87 && random_below(seed, 3) == 0) {
            Float80 number = random_float80(seed);
            vector = (Xmm){.u64 = {number.significand, number.sign_exponent}};
        }
        memcpy(state->data + at, &vector, sizeof vector);
    }
}
