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
void mmu_fault(Cpu *cpu, AccessResult access, GuestAddress address, unsigned needed);

// Drops the TLBs' entries for a range.
void mmu_forget(Cpu *cpu, GuestAddress address, uint64_t size);
// Call this before sharing the address space.
void mmu_forget_writes(Cpu *cpu);

#endif
