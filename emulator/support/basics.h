// A few things that C's library lacks.
#ifndef MEMWALK_SUPPORT_BASICS_H
#define MEMWALK_SUPPORT_BASICS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
