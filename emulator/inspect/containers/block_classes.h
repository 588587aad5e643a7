// What C++ adds to the typing of heap blocks: an object has the class that its vtable names, and
// new[], throw and containers put something of their own before it.
#ifndef MEMWALK_INSPECT_CONTAINERS_BLOCK_CLASSES_H
#define MEMWALK_INSPECT_CONTAINERS_BLOCK_CLASSES_H

#include "emulator/inspect/inspection.h"

// Whether a pointer leads to the whole object: to the block's start, past a header, or to a base
// class further in, whose vtable tells how far.
bool block_classes_leads_to_whole(Inspection *inspection, const Block *block, GuestAddress address,
                                  const Type *pointee);
// The type at the start of a block to which such a pointer leads.
const Type *block_classes_whole(Inspection *inspection, const Block *block, const Type *type);
// For a block to which none leads: what a vtable or a running constructor tells, or NULL.
const Type *block_classes_guess(Inspection *inspection, const Block *block);
// Whether a function of the C++ library allocated it, other than operator new.
bool block_classes_is_from_library(const Block *block);

#endif
