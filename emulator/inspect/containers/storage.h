// Storage is the memory that a container keeps outside itself: a buffer, nodes, buckets, a control
// block. The first question about it makes an inspection look for all the program's containers.
#ifndef MEMWALK_INSPECT_CONTAINERS_STORAGE_H
#define MEMWALK_INSPECT_CONTAINERS_STORAGE_H

#include "emulator/inspect/containers/contents.h"
#include "emulator/inspect/roots.h"

typedef struct {
    const Contents *contents; // Lasts as long as the inspection.
    int64_t index;            // Spare room lies below 0 or from the size on.
} Position;

// The slot that holds `address`. For a pointer to an element or a node, also the container's end.
bool storage_position(Inspection *inspection, GuestAddress address, const Type *pointee,
                      Position *position);
// Whether the library allocated it for itself. What make_unique and make_shared allocate is not.
bool storage_is_made_by_library(const Block *block);
// The container whose storage a block is, or NULL.
const Contents *storage_owner(Inspection *inspection, const Block *block);
// Each container that has storage, and then NULL.
const Contents *storage_owner_at(Inspection *inspection, size_t index);
// Adds where each piece of such a container's storage begins, until the list has `most`.
void storage_list(Inspection *inspection, const Contents *owner, size_t most, Addresses *list);
// What a container keeps in the block, once or many times. NULL if that is not known.
const Type *storage_type(Inspection *inspection, const Block *block);
// The variable, block or temporary in which a container was found at `address`.
bool storage_root(Inspection *inspection, GuestAddress address, Root *root);
void storage_free(Inspection *inspection);

#endif
