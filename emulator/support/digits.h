// A picture holds thousands of numbers, and printf would take a quarter of its time over them.
#ifndef MEMWALK_SUPPORT_DIGITS_H
#define MEMWALK_SUPPORT_DIGITS_H

#include <stdint.h>

typedef struct {
    char chars[24]; // 20 digits, a prefix and the terminator.
} Digits;

// Each writes into the end of `digits`, and returns where the string starts.

static inline char *digits_in_base(Digits *digits, uint64_t value, unsigned base) {
    char *start = digits->chars + sizeof digits->chars - 1;
    *start = '\0';
    do
        *--start = "0123456789abcdef"[value % base];
    while (value /= base);
    return start;
}

static inline char *digits_decimal(Digits *digits, uint64_t value) {
    return digits_in_base(digits, value, 10);
}

static inline char *digits_signed(Digits *digits, int64_t value) {
    char *start = digits_decimal(digits, value < 0 ? -(uint64_t)value : (uint64_t)value);
    if (value < 0)
        *--start = '-';
    return start;
}

// Such as "[3]".
static inline char *digits_index(Digits *digits, uint64_t value) {
    char *start = digits->chars + sizeof digits->chars - 2;
    start[0] = ']';
    start[1] = '\0';
    do
        *--start = (char)('0' + value % 10);
    while (value /= 10);
    *--start = '[';
    return start;
}

static inline char *digits_hex(Digits *digits, uint64_t value) {
    char *start = digits_in_base(digits, value, 16);
    *--start = 'x';
    *--start = '0';
    return start;
}

#endif
