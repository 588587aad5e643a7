// Hints to the compiler, for code that runs every few guest instructions.
#ifndef MEMWALK_SUPPORT_HINTS_H
#define MEMWALK_SUPPORT_HINTS_H

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
