// A spot is a place as the reader knows it: reached through containers' elements, and not through
// the library's words. Its id is one that `container.elements` lists, and its name is such as
// `ages["bo"]`.
#ifndef MEMWALK_INSPECT_CONTAINERS_SPOTS_H
#define MEMWALK_INSPECT_CONTAINERS_SPOTS_H

#include "emulator/inspect/containers/storage.h"

typedef struct {
    Object object;
    Text id;
    Text name;
    bool is_named;   // It lies in a variable, or in that variable's storage.
    bool is_element; // It lies in a container, so `id` is not that of the raw place.
    bool is_end;     // The end of the container `id`.
    bool is_removed; // A slot in the container `id` that holds no element now.
} Spot;

// What a container's id is followed by in that of its element.
void spot_add_element_id(Inspection *inspection, Text *id, const Contents *contents,
                         uint64_t index);
#define SPOT_KEY_ID ".k"

// These return false if no variable or block is known to hold the container.
bool spot_of_container(Inspection *inspection, const Contents *contents, Spot *spot);
// What a pointer means, given the position of its address.
bool spot_at_position(Inspection *inspection, Position position, GuestAddress address,
                      const Type *pointee, Spot *spot);
// The same for an address in a root, or just past a part of one.
void spot_in_root(Inspection *inspection, const Root *root, GuestAddress address,
                  const Type *pointee, bool is_past_end, Spot *spot);

#endif
