// Where the leak check starts: every register and every byte outside the heap that is still in use.
#ifndef MEMWALK_INSPECT_HEAP_ROOTS_H
#define MEMWALK_INSPECT_HEAP_ROOTS_H

#include "emulator/inspect/heap/records.h"

typedef struct {
    VECTOR(uint64_t) values;
    VECTOR(AddressRange) ranges; // From high addresses to low, so the stack comes first.
} Roots;

Roots roots_find(const Blocks *blocks, const HeapReading *reading);
void roots_free(Roots *roots);

#endif
