// SEM_UNDO: what a process has done to System V semaphores is reversed when it ends. A set's inode
// holds its values, of 16 bits each.
#ifndef MEMWALK_LINUX_PROCESSES_SEMAPHORE_UNDO_H
#define MEMWALK_LINUX_PROCESSES_SEMAPHORE_UNDO_H

#include "emulator/linux/kernel.h"

enum { SEMAPHORE_MAX_VALUE = 32767 };

void semaphore_undo_note(Process *process, InodeNumber set, uint16_t index, int change);
// In every process, for the semaphores from `first` to before `end`.
void semaphore_undo_forget(Machine *machine, InodeNumber set, uint32_t first, uint32_t end);
void semaphore_undo_apply(Process *process);

#endif
