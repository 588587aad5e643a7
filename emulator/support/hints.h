// Hints to the compiler, for code that runs every few guest instructions.
#ifndef MEMWALK_SUPPORT_HINTS_H
#define MEMWALK_SUPPORT_HINTS_H

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// `*to = *from`. For more than 64 bytes, that would call into the WebAssembly runtime.
#ifdef __wasm__
#define COPY_INLINE(to, from) __builtin_memcpy_inline((to), (from), sizeof *(to))
#else
#define COPY_INLINE(to, from) (*(to) = *(from))
#endif

#endif
