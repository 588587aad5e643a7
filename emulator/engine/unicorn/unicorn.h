// The engine interface on top of the Unicorn Engine, shared among this folder's files.
//
// The truth lives outside Unicorn: memory in a Space, registers in the Engine. Unicorn is shown
// pieces of the space (views) as it trips over them, and is lent the registers for each run.
#ifndef MEMWALK_ENGINE_UNICORN_UNICORN_H
#define MEMWALK_ENGINE_UNICORN_UNICORN_H

#include <unicorn/unicorn.h>

#include "emulator/engine/unicorn/space.h"
#include "emulator/support/vector.h"

typedef struct {
    GuestAddress address;
    uint64_t size;
} UnicornRange;

typedef struct {
    GuestAddress start;
    GuestAddress end;
    uint8_t *bytes;
    unsigned protection;
    bool executed;
} UnicornView;

typedef struct {
    Engine base;
    uc_engine *cpu;
    uc_context *fresh_cpu;
    Space space;
    VECTOR(UnicornView) views;
    UnicornView code_view; // The one that held the latest instruction, or empty.
    bool runs_writable_code;
    OrderedMap hooks; // Tags by address.
    VECTOR(UnicornRange) watches;
    struct UnicornRun *run;
} UnicornEngine;

// views.c
AccessResult unicorn_show(UnicornEngine *engine, GuestAddress address, unsigned needed);
// Takes back every view that overlaps the range. Unicorn must not be running.
void unicorn_hide(UnicornEngine *engine, GuestAddress address, uint64_t size);
bool unicorn_views_crowded(const UnicornEngine *engine);
bool unicorn_holds_code(const UnicornEngine *engine, GuestAddress address);
// Copies as much of an instruction as can be fetched, and returns how much that is.
unsigned unicorn_fetch(UnicornEngine *engine, GuestAddress address, uint8_t *bytes, unsigned size);

// registers.c
void unicorn_lend_registers(UnicornEngine *engine);
void unicorn_collect_registers(UnicornEngine *engine);

// special.c: instructions that Unicorn, which runs in ring 0 on a real clock, must not execute.
typedef enum {
    SPECIAL_NONE,
    SPECIAL_REPEAT, // Unicorn does execute these, but reports every iteration.
    SPECIAL_SYSCALL,
    SPECIAL_BREAKPOINT,
    SPECIAL_CPUID,
    SPECIAL_RDTSC,
    SPECIAL_LOAD_SEGMENT,
    SPECIAL_PRIVILEGED,
} UnicornSpecial;

UnicornSpecial unicorn_classify(const uint8_t *bytes, unsigned size, CpuMode mode);
// Returns STOP_BUDGET if the run may go on.
StopReason unicorn_execute_special(Engine *engine, UnicornSpecial special, unsigned size);

// run.c
void unicorn_install_callbacks(UnicornEngine *engine);
bool unicorn_watched(const UnicornEngine *engine, GuestAddress address, uint64_t size);
EngineStop unicorn_run(Engine *base, uint64_t budget);

#endif
