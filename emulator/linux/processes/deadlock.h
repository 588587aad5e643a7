// Says what threads wait for, and names a deadlock.
#ifndef MEMWALK_LINUX_PROCESSES_DEADLOCK_H
#define MEMWALK_LINUX_PROCESSES_DEADLOCK_H

#include "emulator/linux/kernel.h"

// Ends a machine in which no thread can ever run again, saying who waits for what.
void deadlock_report(Machine *machine);

#endif
