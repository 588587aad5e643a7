// The one slow path to guest memory. It fills the TLBs, and never lets a page into the write TLB
// while it is shared, holds decoded code or is watched, so all of those cases come back here.
#ifndef MEMWALK_ENGINE_CORE_MEMORY_MMU_H
#define MEMWALK_ENGINE_CORE_MEMORY_MMU_H

#include "emulator/engine/core/cpu.h"

// Whether an access would succeed now. `needed` is PROTECT_READ, PROTECT_WRITE, or none for a write
// that ignores protection. On failure, `unreached` is the first byte at fault.
AccessResult mmu_probe(Cpu *cpu, GuestAddress address, size_t size, unsigned needed,
                       GuestAddress *unreached);

// As in engine.h. A write that fails changes nothing.
AccessResult mmu_read(Cpu *cpu, GuestAddress address, void *bytes, size_t size);
AccessResult mmu_write(Cpu *cpu, GuestAddress address, const void *bytes, size_t size);
AccessResult mmu_patch(Cpu *cpu, GuestAddress address, const void *bytes, size_t size);

// For instructions: on failure these stop the CPU with STOP_MEMORY, and return false.
bool mmu_require(Cpu *cpu, GuestAddress address, size_t size, unsigned needed);
bool mmu_load(Cpu *cpu, GuestAddress address, void *bytes, size_t size);
bool mmu_store(Cpu *cpu, const Op *op, GuestAddress address, const void *bytes, size_t size);

// In WASM, a memcpy of unknown size is a call into the runtime. Most callers want one word.
static ALWAYS_INLINE void copy_small(void *to, const void *from, size_t size) {
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size == 2)
        memcpy(to, from, 2);
    else if (size == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size);
}

static ALWAYS_INLINE bool tlb_holds(const TlbEntry *tlb, GuestAddress address, size_t size) {
    return size - 1 < GUEST_PAGE_SIZE && tlb_covers(&tlb[tlb_index(address)], address, size);
}

// The fast paths. They return false, having done nothing, on a miss.
static ALWAYS_INLINE bool mmu_read_cached(Cpu *cpu, GuestAddress address, void *bytes,
                                          size_t size) {
    if (UNLIKELY(!tlb_holds(cpu->read_tlb, address, size)))
        return false;
    copy_small(bytes, tlb_host(&cpu->read_tlb[tlb_index(address)], address), size);
    return true;
}

static ALWAYS_INLINE bool mmu_write_cached(Cpu *cpu, GuestAddress address, const void *bytes,
                                           size_t size) {
    if (UNLIKELY(!tlb_holds(cpu->write_tlb, address, size)))
        return false;
    copy_small(tlb_host(&cpu->write_tlb[tlb_index(address)], address), bytes, size);
    return true;
}

// Drops the TLBs' entries for a range.
void mmu_forget(Cpu *cpu, GuestAddress address, uint64_t size);
// Call this before sharing the address space.
void mmu_forget_writes(Cpu *cpu);

#endif
