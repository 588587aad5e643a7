// The objects that member functions are running for. While a constructor or a destructor runs, no
// container leads to its object, and only `this` tells that it is there.
#ifndef MEMWALK_INSPECT_CONTAINERS_IN_USE_H
#define MEMWALK_INSPECT_CONTAINERS_IN_USE_H

#include "emulator/inspect/inspection.h"

// The outermost one in the block. Its type is NULL if there is none.
UnnamedObject in_use_within(Inspection *inspection, const Block *block);
// Whether the address lies in an object whose constructor or destructor is running.
bool in_use_is_half_built(Inspection *inspection, GuestAddress address);

#endif
