// The string instructions. The registers advance with each element, so a fault can be retried.
#include "emulator/engine/core/execute/common.h"
#include "emulator/engine/core/execute/execute.h"
#include "emulator/engine/core/memory/mmu.h"
#include "emulator/engine/core/tracker/follow.h"
#include "emulator/support/basics.h"

// In instructions. A run's share takes some tens of milliseconds.
enum { EFFORT_OF_TURN = 8, BYTES_PER_EFFORT = 4, EFFORT_IN_ONE_RUN = 4 << 20 };

typedef struct {
    StringOperation operation;
    GuestAddress from, to;
    bool backwards;
} Elements;

// Moves or stores many elements at once, if both pages are in the TLBs. Returns how many bytes.
static size_t write_in_bulk(Cpu *cpu, const Op *op, Elements at, uint64_t count) {
    const TlbEntry *source = &cpu->read_tlb[tlb_index(at.from)];
    const TlbEntry *target = &cpu->write_tlb[tlb_index(at.to)];
    if (at.operation > STRING_STORE || at.backwards || !tlb_covers(target, at.to, 1))
        return 0;
    size_t size =
        bytes_in_page(at.to, (count < GUEST_PAGE_SIZE ? count : GUEST_PAGE_SIZE) * op->size);
    if (at.operation == STRING_MOVE) {
        size = smaller(size, bytes_in_page(at.from, size));
        if (!tlb_covers(source, at.from, 1) || at.to - at.from < size)
            return 0; // An overlapping forward copy repeats a pattern, which memmove would not.
    }
    size &= -(size_t)op->size;
    uint8_t *host = tlb_host(target, at.to);
    uint64_t value = cpu->slots[SLOT_RAX] & size_mask(op->size);
    if (at.operation == STRING_MOVE)
        memmove(host, tlb_host(source, at.from), size);
    else if (op->size == 1 || value == 0)
        memset(host, (uint8_t)value, size);
    else
        for (size_t i = 0; i < size; i++)
            host[i] = value >> 8 * (i & (op->size - 1));
    return size;
}

static bool uses_source(StringOperation operation) {
    return operation != STRING_STORE && operation != STRING_SCAN;
}

static bool do_one(Cpu *cpu, const Op *op, Elements at) {
    unsigned size = op->size;
    uint64_t *rax = &cpu->slots[SLOT_RAX], first = *rax, second = 0;
    if (uses_source(at.operation) && !mmu_load(cpu, at.from, &first, size))
        return false;
    if (at.operation <= STRING_STORE)
        return mmu_store(cpu, op, at.to, &first, size);
    if (at.operation == STRING_LOAD)
        *rax = size == 4 ? (uint32_t)first : first;
    else if (mmu_load(cpu, at.to, &second, size))
        flags_defer(cpu, RECIPE_SUBTRACT, size, first << spare_bits(size),
                    second << spare_bits(size));
    else
        return false;
    return true;
}

static void advance(Cpu *cpu, const Op *op, Slot slot, uint64_t amount) {
    cpu->slots[slot] = (cpu->slots[slot] + amount) & size_mask(op->constant);
}

void execute_string(Cpu *cpu, const Op *op) {
    bool repeats = op->detail & STRING_REPEAT;
    uint64_t mask = size_mask(op->constant);
    Elements at = {.operation = op->detail & STRING_OPERATION,
                   .backwards = cpu->engine.registers.rflags & FLAG_DF};
    for (uint64_t count = repeats ? cpu->slots[SLOT_RCX] & mask : 1; count;) {
        if (cpu->engine.effort > EFFORT_IN_ONE_RUN && !cpu->interruption) {
            cpu_stop_at_instruction(cpu, STOP_BUSY);
            return;
        }
        at.from = ((cpu->slots[SLOT_RSI] & mask) + cpu->slots[op->left]) & cpu->address_mask;
        at.to = cpu->slots[SLOT_RDI] & mask;
        uint64_t size = count > 1 ? write_in_bulk(cpu, op, at, count) : 0;
        if (!size && !do_one(cpu, op, at))
            return;
        size = size ? size : op->size;
        cpu->engine.effort += EFFORT_OF_TURN + size / BYTES_PER_EFFORT;
        if (cpu->tracker)
            follow_string(cpu, op, at.to, at.from, size);
        if (uses_source(at.operation))
            advance(cpu, op, SLOT_RSI, at.backwards ? -size : size);
        if (at.operation != STRING_LOAD)
            advance(cpu, op, SLOT_RDI, at.backwards ? -size : size);
        count -= size / op->size;
        if (repeats)
            cpu->slots[SLOT_RCX] = count;
        if (at.operation >= STRING_COMPARE &&
            flags_test(cpu, IF_EQUAL) == !!(op->detail & STRING_UNTIL_EQUAL))
            return;
    }
}
