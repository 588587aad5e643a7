// An engine with a page of code and some pages of data, for tests of the core.
#ifndef MEMWALK_TESTS_CORE_RIG_H
#define MEMWALK_TESTS_CORE_RIG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "emulator/engine/engine.h"

#include <cmocka.h>

enum { CODE = 0x400000, DATA = 0x600000, STACK_TOP = 0x604000, PAGE = GUEST_PAGE_SIZE };
enum { READ_WRITE = PROTECT_READ | PROTECT_WRITE, READ_EXECUTE = PROTECT_READ | PROTECT_EXECUTE };

typedef struct {
    EngineBackend *backend;
    Engine *engine;
    Registers *registers;
} Rig;

typedef struct {
    const uint8_t *start, *end;
} Code;

// The host's assembler makes the guest's code, which ends in int3. Registers need no % sign.
#define ASSEMBLE(text)                                                                             \
    ({                                                                                             \
        Code code;                                                                                 \
        __asm__(".pushsection .rodata.guest, \"a\"\n.att_syntax noprefix\n8: " text "\nint3\n9:\n" \
                ".att_syntax prefix\n.popsection\nlea 8b(%%rip), %0\nlea 9b(%%rip), %1"            \
                : "=r"(code.start), "=r"(code.end));                                               \
        code;                                                                                      \
    })

Rig rig_create(void);
// Also checks that no guest memory is left counted.
void rig_destroy(Rig *rig);
void rig_load(Rig *rig, GuestAddress address, Code code);
// Loads the code at CODE, and runs it until something stops it.
EngineStop rig_run(Rig *rig, Code code);

#endif
