// Decides which blocks of a big heap matter. A structure is all that one variable leads to. Each in
// turn gets its next block, breadth first, so a wide one cannot crowd out a list beside it. Those
// that come to an end are shown whole, and the others share a few places for their first blocks.
#ifndef MEMWALK_INSPECT_STRUCTURES_H
#define MEMWALK_INSPECT_STRUCTURES_H

#include "emulator/inspect/heap/heap_json.h"
#include "emulator/inspect/inspection.h"

// Fills in the inspection's `focus`, `wanted` and `optional`.
void structures_survey(Inspection *inspection);
// Whether a live block is the program's rather than a library's. `context` is the inspection.
bool structures_is_own(void *context, const Block *block);

#endif
