// One process may map the same part of a file more than once with MAP_SHARED. Each view has its own
// pages, so the engine watches them, and a write to one is copied to the rest before anything
// reads.
#ifndef MEMWALK_LINUX_MEMORY_MIRRORS_H
#define MEMWALK_LINUX_MEMORY_MIRRORS_H

#include "emulator/linux/kernel.h"

// To be called when a process gains or moves a shared mapping, and before one begins to run.
void mirrors_watch(Process *process);
// For the engine's watch handler. Keeps the write for mirrors_settle.
void mirrors_note_write(Machine *machine, GuestAddress address, uint64_t size);
void mirrors_settle(Machine *machine);

#endif
