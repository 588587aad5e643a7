// Ops on state that has no slots: x87, MMX, MXCSR, and the processor's identity and clock.
#include "emulator/engine/core/execute/execute.h"
#include "emulator/engine/core/flags.h"
#include "emulator/engine/core/memory/mmu.h"
#include "emulator/engine/core/x87_unit.h"
#include "emulator/engine/cpuid.h"

enum {
    MXCSR_WRITABLE = 0xffff,
    SAVED_MXCSR = 24,
    SAVED_STATE_MAX_SIZE = 512,
    X87_TOP = 7 << 11,
    TLS_SELECTOR = 0x63, // The first descriptor that Linux's set_thread_area hands out.
};

// Only fcmov and the fcomi family use the flags.
static bool x87_uses_flags(const Op *op) {
    return !op->size && (op->constant == 0xda || op->constant == 0xdb || op->constant == 0xdf);
}

void execute_x87(Cpu *cpu, const Op *op) {
    uint8_t operand[X87_OPERAND_MAX_SIZE];
    GuestAddress address = cpu->slots[op->left];
    bool writes = op->target != SLOT_ZERO;
    if (op->size && !(writes ? mmu_require(cpu, address, op->size, PROTECT_WRITE)
                             : mmu_load(cpu, address, operand, op->size)))
        return;
    if (x87_uses_flags(op))
        flags_settle(cpu);
    x87_execute(&cpu->engine.registers, op->constant, op->detail, operand);
    if (writes)
        mmu_store(cpu, op, address, operand, op->size);
}

static bool require(Cpu *cpu, bool condition) {
    if (!condition)
        cpu_stop_at_instruction(cpu, STOP_PROTECTION);
    return condition;
}

void execute_save_state(Cpu *cpu, const Op *op) {
    const Registers *registers = &cpu->engine.registers;
    uint8_t area[SAVED_STATE_MAX_SIZE] = {0};
    x87_save(&registers->x87, area);
    const uint32_t mxcsr[] = {registers->mxcsr, MXCSR_WRITABLE};
    memcpy(area + SAVED_MXCSR, mxcsr, sizeof mxcsr);
    memcpy(area + X87_SAVED_SIZE, registers->xmm, sizeof registers->xmm);
    if (require(cpu, cpu->slots[op->left] % 16 == 0))
        mmu_store(cpu, op, cpu->slots[op->left], area, saved_state_size(cpu));
}

void execute_restore_state(Cpu *cpu, const Op *op) {
    Registers *registers = &cpu->engine.registers;
    uint8_t area[SAVED_STATE_MAX_SIZE];
    if (!require(cpu, cpu->slots[op->left] % 16 == 0) ||
        !mmu_load(cpu, cpu->slots[op->left], area, saved_state_size(cpu)))
        return;
    uint32_t mxcsr;
    memcpy(&mxcsr, area + SAVED_MXCSR, sizeof mxcsr);
    if (!require(cpu, mxcsr <= MXCSR_WRITABLE))
        return;
    registers->mxcsr = mxcsr;
    x87_restore(&registers->x87, area);
    memcpy(registers->xmm, area + X87_SAVED_SIZE, saved_state_size(cpu) - X87_SAVED_SIZE);
}

void execute_masked_store(Cpu *cpu, const Op *op) {
    Xmm bytes = slots_read_pair(cpu->slots, op->left),
        mask = slots_read_pair(cpu->slots, op->right);
    GuestAddress address = cpu->slots[op->target];
    if (!mmu_require(cpu, address, op->size, PROTECT_WRITE))
        return;
    for (unsigned i = 0; i < op->size; i++)
        if (mask.i8[i] < 0)
            mmu_store(cpu, op, address + i, &bytes.u8[i], 1);
}

// Any MMX instruction takes over the whole x87 stack.
static Float80 *mmx_register(X87 *x87, unsigned number) {
    x87->in_use = 0xff;
    x87->status &= ~X87_TOP;
    return &x87->data[number];
}

void execute_read_special(Cpu *cpu, const Op *op) {
    Registers *registers = &cpu->engine.registers;
    uint64_t *target = &cpu->slots[op->target];
    switch (op->detail) {
    case SPECIAL_MXCSR: *target = registers->mxcsr; break;
    case SPECIAL_GS_SELECTOR: *target = registers->gs_base ? TLS_SELECTOR : 0; break;
    case SPECIAL_TIMESTAMP:
        cpu_locate(cpu, op->instruction);
        *target = cpu->engine.instruction_count;
        break;
    default: *target = mmx_register(&registers->x87, op->detail - SPECIAL_MMX)->significand;
    }
}

void execute_write_special(Cpu *cpu, const Op *op) {
    Registers *registers = &cpu->engine.registers;
    uint64_t value = cpu->slots[op->left];
    if (op->detail == SPECIAL_X87_TAGS) {
        registers->x87.in_use = value;
        registers->x87.status &= ~X87_TOP;
    } else if (op->detail != SPECIAL_MXCSR) {
        Float80 *mmx = mmx_register(&registers->x87, op->detail - SPECIAL_MMX);
        mmx->significand = value;
        mmx->sign_exponent = 0xffff;
    } else if (require(cpu, value <= MXCSR_WRITABLE)) {
        registers->mxcsr = value;
    }
}

void execute_cpuid(Cpu *cpu, const Op *op) {
    (void)op;
    CpuidResult result = cpuid_query(cpu->slots[SLOT_RAX]);
    cpu->slots[SLOT_RAX] = result.eax;
    cpu->slots[SLOT_RBX] = result.ebx;
    cpu->slots[SLOT_RCX] = result.ecx;
    cpu->slots[SLOT_RDX] = result.edx;
}
