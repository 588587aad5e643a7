// The user-mode register file of one x86 thread. It is plain data: saving a thread is a copy.
#ifndef MEMWALK_ENGINE_REGISTERS_H
#define MEMWALK_ENGINE_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

// An address in the guest, never a host pointer.
typedef uint64_t GuestAddress;

// In the order of their encoding.
typedef enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    GENERAL_REGISTER_COUNT
} GeneralRegister;

enum {
    FLAG_CF = 1 << 0,
    FLAG_PF = 1 << 2,
    FLAG_AF = 1 << 4,
    FLAG_ZF = 1 << 6,
    FLAG_SF = 1 << 7,
    FLAG_DF = 1 << 10,
    FLAG_OF = 1 << 11,
};

typedef union {
    uint8_t u8[16];
    uint16_t u16[8];
    uint32_t u32[4];
    uint64_t u64[2];
    int8_t i8[16];
    int16_t i16[8];
    int32_t i32[4];
    int64_t i64[2];
    float f32[4];
    double f64[2];
} Xmm;

typedef struct {
    uint64_t significand;
    uint16_t sign_exponent;
} Float80;

typedef struct {
    Float80 data[8]; // Physical order: st(i) is data[(top + i) % 8].
    uint16_t control;
    uint16_t status; // Holds top in bits 11 to 13.
    uint8_t in_use;  // One bit per physical register, as fxsave stores it.
} X87;

// The tracker's knowledge of one thread's registers. It is all zeros while no tracker is on.
typedef struct {
    uint64_t unset[68]; // Indexed by the core's slots, up to the last xmm register.
    uint64_t origins[68];
    uint64_t values[GENERAL_REGISTER_COUNT]; // As the last run left them.
    GuestAddress unset_source;
} RegisterShadows;

typedef struct {
    uint64_t general[GENERAL_REGISTER_COUNT];
    GuestAddress rip;
    uint64_t rflags;
    GuestAddress fs_base;
    GuestAddress gs_base;
    Xmm xmm[16];
    uint32_t mxcsr;
    X87 x87;
    // The hook at rip has had its call, so resuming must not repeat it. The engine clears this
    // when the instruction completes; whoever moves rip by hand clears it too.
    bool hook_called;
    RegisterShadows shadows;
} Registers;

// The state in which Linux starts a program.
static inline Registers registers_initial(void) {
    return (Registers){.rflags = 0x202, .mxcsr = 0x1f80, .x87.control = 0x37f};
}

#endif
