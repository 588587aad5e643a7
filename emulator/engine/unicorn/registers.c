#include "emulator/engine/unicorn/unicorn.h"

static const int general_64[] = {
    UC_X86_REG_RAX, UC_X86_REG_RCX, UC_X86_REG_RDX, UC_X86_REG_RBX, UC_X86_REG_RSP, UC_X86_REG_RBP,
    UC_X86_REG_RSI, UC_X86_REG_RDI, UC_X86_REG_R8,  UC_X86_REG_R9,  UC_X86_REG_R10, UC_X86_REG_R11,
    UC_X86_REG_R12, UC_X86_REG_R13, UC_X86_REG_R14, UC_X86_REG_R15,
};
static const int general_32[] = {
    UC_X86_REG_EAX, UC_X86_REG_ECX, UC_X86_REG_EDX, UC_X86_REG_EBX,
    UC_X86_REG_ESP, UC_X86_REG_EBP, UC_X86_REG_ESI, UC_X86_REG_EDI,
};

enum { TAG_EMPTY = 3 };
#define MSR_FS_BASE 0xc0000100
#define MSR_GS_BASE 0xc0000101

typedef void Transfer(uc_engine *cpu, int id, void *value);

static void lend(uc_engine *cpu, int id, void *value) {
    uc_reg_write(cpu, id, value);
}

static void collect(uc_engine *cpu, int id, void *value) {
    uc_reg_read(cpu, id, value);
}

// In 32-bit mode Unicorn touches only the low half of each field.
static void transfer_registers(UnicornEngine *engine, Transfer *transfer) {
    Registers *registers = &engine->base.registers;
    uc_engine *cpu = engine->cpu;
    bool wide = engine->base.mode == MODE_64;
    for (int i = 0; i < (wide ? 16 : 8); i++) {
        transfer(cpu, wide ? general_64[i] : general_32[i], &registers->general[i]);
        transfer(cpu, UC_X86_REG_XMM0 + i, &registers->xmm[i]);
    }
    for (int i = 0; i < 8; i++)
        transfer(cpu, UC_X86_REG_FP0 + i, &registers->x87.data[i]);
    transfer(cpu, wide ? UC_X86_REG_RIP : UC_X86_REG_EIP, &registers->rip);
    transfer(cpu, UC_X86_REG_EFLAGS, &registers->rflags);
    transfer(cpu, UC_X86_REG_MXCSR, &registers->mxcsr);
    transfer(cpu, UC_X86_REG_FPCW, &registers->x87.control);
    transfer(cpu, UC_X86_REG_FPSW, &registers->x87.status);
}

void unicorn_lend_registers(UnicornEngine *engine) {
    Registers *registers = &engine->base.registers;
    transfer_registers(engine, lend);
    // Unicorn ignores its own FS_BASE and GS_BASE in 32-bit mode.
    lend(engine->cpu, UC_X86_REG_MSR, &(uc_x86_msr){MSR_FS_BASE, registers->fs_base});
    lend(engine->cpu, UC_X86_REG_MSR, &(uc_x86_msr){MSR_GS_BASE, registers->gs_base});
    uint16_t tags = 0;
    for (int i = 0; i < 8; i++)
        if (!(registers->x87.in_use >> i & 1))
            tags |= TAG_EMPTY << 2 * i;
    lend(engine->cpu, UC_X86_REG_FPTAG, &tags);
}

void unicorn_collect_registers(UnicornEngine *engine) {
    X87 *x87 = &engine->base.registers.x87;
    transfer_registers(engine, collect);
    uint16_t tags = 0;
    collect(engine->cpu, UC_X86_REG_FPTAG, &tags);
    x87->in_use = 0;
    for (int i = 0; i < 8; i++)
        if ((tags >> 2 * i & TAG_EMPTY) != TAG_EMPTY)
            x87->in_use |= 1 << i;
}
