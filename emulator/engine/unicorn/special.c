#include "emulator/engine/cpuid.h"
#include "emulator/engine/unicorn/unicorn.h"

static bool is_prefix(uint8_t byte, CpuMode mode) {
    switch (byte) {
    case 0x26:
    case 0x2e:
    case 0x36:
    case 0x3e:
    case 0x64 ... 0x67:
    case 0xf0:
    case 0xf2:
    case 0xf3: return true;
    default: return mode == MODE_64 && (byte & 0xf0) == 0x40;
    }
}

static UnicornSpecial classify_escaped(uint8_t opcode, CpuMode mode) {
    switch (opcode) {
    case 0x05: return mode == MODE_64 ? SPECIAL_SYSCALL : SPECIAL_PRIVILEGED;
    case 0x31: return SPECIAL_RDTSC;
    case 0xa2: return SPECIAL_CPUID;
    case 0x00 ... 0x01: // descriptor tables
    case 0x06 ... 0x09: // clts, sysret, invd, wbinvd
    case 0x20 ... 0x23: // control and debug registers
    case 0x30:
    case 0x32 ... 0x35: // model-specific registers, sysenter, sysexit
        return SPECIAL_PRIVILEGED;
    default: return SPECIAL_NONE;
    }
}

UnicornSpecial unicorn_classify(const uint8_t *bytes, unsigned size, CpuMode mode) {
    bool repeated = false;
    unsigned at = 0;
    for (; at < size && is_prefix(bytes[at], mode); at++)
        repeated |= bytes[at] == 0xf2 || bytes[at] == 0xf3;
    if (at == size)
        return SPECIAL_NONE;
    uint8_t next = at + 1 < size ? bytes[at + 1] : 0;
    switch (bytes[at]) {
    case 0x0f: return classify_escaped(next, mode);
    case 0x8e: return next >= 0xc0 ? SPECIAL_LOAD_SEGMENT : SPECIAL_NONE;
    case 0xa4 ... 0xa7:
    case 0xaa ... 0xaf: return repeated ? SPECIAL_REPEAT : SPECIAL_NONE;
    case 0xcc: return SPECIAL_BREAKPOINT;
    case 0xcd: return mode == MODE_32 && next == 0x80 ? SPECIAL_SYSCALL : SPECIAL_PRIVILEGED;
    case 0x6c ... 0x6f: // ports
    case 0xe4 ... 0xe7:
    case 0xec ... 0xef:
    case 0xf4:          // hlt
    case 0xfa ... 0xfb: // cli, sti
        return SPECIAL_PRIVILEGED;
    default: return SPECIAL_NONE;
    }
}

static void execute_cpuid(uint64_t *general) {
    CpuidResult result = cpuid_query((uint32_t)general[RAX]);
    general[RAX] = result.eax;
    general[RBX] = result.ebx;
    general[RCX] = result.ecx;
    general[RDX] = result.edx;
}

StopReason unicorn_execute_special(Engine *engine, UnicornSpecial special, unsigned size) {
    Registers *registers = &engine->registers;
    if (special == SPECIAL_PRIVILEGED)
        return STOP_PROTECTION;
    registers->rip += size;
    if (special == SPECIAL_CPUID)
        execute_cpuid(registers->general);
    if (special == SPECIAL_RDTSC) {
        registers->general[RAX] = (uint32_t)engine->instruction_count;
        registers->general[RDX] = engine->instruction_count >> 32;
    }
    if (special == SPECIAL_SYSCALL && engine->mode == MODE_64) {
        registers->general[RCX] = registers->rip;
        registers->general[R11] = registers->rflags;
    }
    // Loading a selector changes nothing: the Linux layer sets segment bases directly.
    engine->instruction_count++;
    registers->hook_called = false;
    if (special == SPECIAL_SYSCALL)
        return STOP_SYSCALL;
    return special == SPECIAL_BREAKPOINT ? STOP_BREAKPOINT : STOP_BUDGET;
}
