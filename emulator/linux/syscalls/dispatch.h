// From a thread's registers to the handler of its system call, and back.
#ifndef MEMWALK_LINUX_SYSCALLS_DISPATCH_H
#define MEMWALK_LINUX_SYSCALLS_DISPATCH_H

#include "emulator/linux/kernel.h"

void dispatch_index_calls(Machine *machine);
// Makes one attempt at the thread's active call. False if a piece of a file must arrive first.
bool dispatch_call(Thread *thread);

#endif
