// The processor that every engine claims to be: baseline x86-64, so glibc picks its SSE2 routines.
#ifndef MEMWALK_ENGINE_CPUID_H
#define MEMWALK_ENGINE_CPUID_H

#include <stdint.h>

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} CpuidResult;

// `leaf` is eax. No leaf that we offer has subleaves. Leaf 1's edx is also Linux's AT_HWCAP.
CpuidResult cpuid_query(uint32_t leaf);

#endif
