// The functions that tune, tidy and measure the heap.
#ifndef MEMWALK_ALLOCATOR_UPKEEP_H
#define MEMWALK_ALLOCATOR_UPKEEP_H

#include "allocator/run.h"

// Each starts in the main arena.
bool upkeep_trim(Run *run, uint64_t pad);
bool upkeep_set_option(Run *run, int32_t option, int32_t value);
// Writes a struct mallinfo2.
void upkeep_measure(Run *run, uint64_t address);

#endif
