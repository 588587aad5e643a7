#include "emulator/engine/cpuid.h"

enum {
    FEATURE_FPU = 1 << 0,
    FEATURE_TSC = 1 << 4,
    FEATURE_CX8 = 1 << 8,
    FEATURE_CMOV = 1 << 15,
    FEATURE_CLFLUSH = 1 << 19,
    FEATURE_MMX = 1 << 23,
    FEATURE_FXSR = 1 << 24,
    FEATURE_SSE = 1 << 25,
    FEATURE_SSE2 = 1 << 26,
    EXTENDED_LAHF = 1 << 0,
    EXTENDED_SYSCALL = 1 << 11,
    EXTENDED_NX = 1 << 20,
    EXTENDED_LONG_MODE = 1 << 29,
};

// glibc reads the features only of vendors that it knows. These spell "AuthenticAMD", whose cache
// sizes take two plain leaves.
static CpuidResult vendor(uint32_t highest_leaf) {
    return (CpuidResult){highest_leaf, 0x68747541, 0x444d4163, 0x69746e65};
}

CpuidResult cpuid_query(uint32_t leaf) {
    const uint32_t signature = 0xf48; // Family 15, the first x86-64 processors.
    const uint32_t common =
        FEATURE_FPU | FEATURE_TSC | FEATURE_CX8 | FEATURE_CMOV | FEATURE_MMX | FEATURE_FXSR;
    switch (leaf) {
    case 0: return vendor(1);
    case 1: // One processor, with 64-byte cache lines.
        return (CpuidResult){signature, 0x00010800, 0,
                             common | FEATURE_CLFLUSH | FEATURE_SSE | FEATURE_SSE2};
    case 0x80000000: return vendor(0x80000008);
    case 0x80000001:
        return (CpuidResult){signature, 0, EXTENDED_LAHF,
                             common | EXTENDED_SYSCALL | EXTENDED_NX | EXTENDED_LONG_MODE};
    case 0x80000005: return (CpuidResult){0, 0, 0x40020140, 0x40020140}; // Two 64 KiB L1 caches.
    case 0x80000006: return (CpuidResult){0, 0, 0x04008140, 0};          // 1 MiB of L2.
    case 0x80000008: return (CpuidResult){0x3028, 0, 0, 0};              // 48-bit addresses.
    default: return (CpuidResult){0};
    }
}
