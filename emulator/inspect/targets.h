// Works out what a pointer means: which variable, field or element, and whether it dangles.
#ifndef MEMWALK_INSPECT_TARGETS_H
#define MEMWALK_INSPECT_TARGETS_H

#include "emulator/inspect/containers/meanings.h"

// A `Target` of the snapshot format, for a pointer that is not NULL. What it reaches outside all
// variables and blocks is added to the inspection's `data`.
cJSON *target_of_pointer(Inspection *inspection, const Object *pointer);
// The same for the pointer in an iterator.
cJSON *target_of_iterator(Inspection *inspection, const Object *pointer, Cursor cursor);
// For an address that no type explains, such as a saved register's.
cJSON *target_of_address(Inspection *inspection, GuestAddress address);

#endif
