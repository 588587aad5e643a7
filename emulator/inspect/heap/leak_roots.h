// Where the leak check starts: every register and every byte outside the heap that is still in use.
#ifndef MEMWALK_INSPECT_HEAP_LEAK_ROOTS_H
#define MEMWALK_INSPECT_HEAP_LEAK_ROOTS_H

#include "emulator/inspect/heap/records.h"

typedef struct {
    VECTOR(uint64_t) values;
    VECTOR(AddressRange) ranges; // From high addresses to low, so the stack comes first.
} LeakRoots;

LeakRoots leak_roots_find(const Blocks *blocks, const HeapReading *reading);
void leak_roots_free(LeakRoots *roots);

#endif
