// The engines of a machine, their hooks and watches, and the way from their handlers to the
// observers.
#ifndef MEMWALK_LINUX_MEMORY_ADDRESS_SPACE_H
#define MEMWALK_LINUX_MEMORY_ADDRESS_SPACE_H

#include "emulator/linux/kernel.h"

// Takes over the engine.
AddressSpace *address_space_create(Machine *machine, Engine *engine, unsigned program);
void address_space_release(Machine *machine, AddressSpace *space);
// Lets go of the process's space and mappings.
void address_space_leave(Process *process);
// Gives the engine the space's two lists of watches.
void address_space_apply_watches(AddressSpace *space);

#endif
