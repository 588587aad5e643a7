// One trial of the differential tests: some code, the state it starts in, and how that ended.
// The same addresses are mapped in the engines and in the test's own process.
#ifndef MEMWALK_TESTS_ENGINE_TRIAL_H
#define MEMWALK_TESTS_ENGINE_TRIAL_H

#include "emulator/engine/engine.h"

enum {
    TRIAL_CODE_PAGE = 0x10000000, // Full of int3, so that wherever the code jumps, it ends.
    TRIAL_CODE = TRIAL_CODE_PAGE + 0x800,
    TRIAL_CODE_LIMIT = 160,
    TRIAL_DATA = 0x20000000,
    TRIAL_DATA_SIZE = 2 * GUEST_PAGE_SIZE,
};

typedef enum { ENDED_NORMALLY, ENDED_BY_FAULT, ENDED_BY_DIVISION, ENDED_ILLEGAL } Ending;

typedef struct {
    Registers registers;
    uint8_t data[TRIAL_DATA_SIZE];
    Ending ending;
} TrialState;

typedef struct {
    CpuMode mode;
    const char *name; // The pattern of its last instruction.
    uint8_t code[TRIAL_CODE_LIMIT];
    unsigned size;
    TrialState start;
    // What the manuals leave undefined or approximate.
    unsigned undefined_flags;
    unsigned undefined_status;
    bool approximate;
    GuestAddress undefined_address;
    unsigned undefined_size;
} Trial;

typedef enum { GROUP_INTEGER, GROUP_SSE, GROUP_X87 } InstructionGroup;

// What a pattern needs or allows, beyond its bytes.
enum {
    SIZED = 1 << 0, // Takes the operand-size prefix.
    ONLY_32 = 1 << 1,
    ONLY_64 = 1 << 2,
    POINTERS = 1 << 3, // Reaches memory through rbx, rbp, rsi or rdi.
    JUMPS = 1 << 4,
    READS_FLAGS = 1 << 5,
    SETS_FLAGS = 1 << 6, // All six, apart from its undefined ones.
    SHIFTS = 1 << 7,
    BIT_OFFSET = 1 << 8,
    ALONE = 1 << 9, // Cannot be followed by code that relies on the state it started in.
    LOCKABLE = 1 << 10,
    MMX = 1 << 11, // Without its 66 prefix, it is an MMX instruction.
};

// `bytes` is in the manual's notation. A byte may be a range ("00-03").
// "/r" is any ModRM, "/4" fixes its middle field, and "/4-7" bounds it;
// a following "m" or "x" allows only memory or only a register. Immediates are "ib", "iw", "iz"
// (16 or 32 bits), "iv" (up to 64), "ma" (an address), "rb" and "rd" (jump distances).
typedef struct {
    const char *bytes;
    unsigned options;
    unsigned undefined_flags;
} Pattern;

// patterns.c
const Pattern *patterns_of(InstructionGroup group, size_t *count);

// values.c: seeded, and rich in the values at which arithmetic changes its behaviour.
uint64_t random_bits(uint64_t *seed);
unsigned random_below(uint64_t *seed, unsigned limit);
uint64_t random_integer(uint64_t *seed);
Xmm random_vector(uint64_t *seed);
Float80 random_float80(uint64_t *seed);
void random_state(uint64_t *seed, CpuMode mode, InstructionGroup group, TrialState *state);

// generator.c
void trial_generate(Trial *trial, uint64_t seed, CpuMode mode, InstructionGroup group,
                    unsigned instructions);

// runner.c
typedef struct {
    EngineBackend *backend;
    Engine *engine;
} Runner;

Runner runner_create(const char *name, CpuMode mode);
void runner_destroy(Runner runner);
void runner_run(Runner runner, const Trial *trial, TrialState *result);

// What goes to wasm/run_trials.c, which answers each with a TrialState for each tier. It has no
// pointers, so its layout is the same there.
typedef struct {
    TrialState start;
    uint8_t code[TRIAL_CODE_LIMIT];
    CpuMode mode;
} PortableTrial;

enum { FORCED_TIERS = 2 };

// host_cpu.c
void host_cpu_run(const Trial *trial, TrialState *result);

#endif
