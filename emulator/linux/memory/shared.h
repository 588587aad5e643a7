// MAP_SHARED, on engines whose pages are all private. Only one process runs at a time, so it is
// enough to publish its shared pages to their inodes before anyone else can look, and to refresh
// them when someone else may have written.
#ifndef MEMWALK_LINUX_MEMORY_SHARED_H
#define MEMWALK_LINUX_MEMORY_SHARED_H

#include "emulator/linux/kernel.h"

// Does nothing unless the process is the current one, since only its pages can be newer.
void shared_memory_publish(Process *process);
void shared_memory_refresh(Process *process);

#endif
