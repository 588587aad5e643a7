#include "emulator/engine/lending.h"

#include "emulator/engine/core/cpu.h"

bool lending_is_offered(const Engine *engine) {
    return core_owns(engine);
}

uint8_t *lending_word(Engine *engine, GuestAddress address, bool writing) {
    Cpu *cpu = cpu_of(engine);
    const TlbEntry *entry = &(writing ? cpu->write_tlb : cpu->read_tlb)[tlb_index(address)];
    if (!tlb_covers(entry, address, sizeof(uint64_t)) || (writing && cpu->tracker))
        return NULL;
    return tlb_host(entry, address);
}

uint64_t lending_blank_size(Engine *engine, GuestAddress address, uint64_t size) {
    return core_owns(engine) ? paged_memory_blank_size(&cpu_of(engine)->memory, address, size) : 0;
}
