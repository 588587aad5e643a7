// Which objects the roots reach.
#ifndef MEMWALK_JVM_REACH_H
#define MEMWALK_JVM_REACH_H

#include "emulator/jvm/heap/heap.h"
#include "emulator/support/ordered_map.h"

typedef struct Reach Reach;

// `spent` has the addresses of the slots that nothing will read again. They are roots all the same.
Reach *reach_find(Vm *vm, const OrderedMap *spent);
bool reach_has(const Reach *reach, Ref object);
// Whether more than a spent slot leads to it.
bool reach_is_usable(const Reach *reach, Ref object);
void reach_free(Reach *reach);

#endif
