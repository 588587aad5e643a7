// What a pointer, a reference or an iterator means among containers. targets.c finds the raw place
// between the two calls here.
#ifndef MEMWALK_INSPECT_CONTAINERS_MEANINGS_H
#define MEMWALK_INSPECT_CONTAINERS_MEANINGS_H

#include "emulator/inspect/containers/spots.h"

// What an iterator knows beyond its pointer.
typedef struct {
    bool is_reversed;
    unsigned bit;
} Cursor;

typedef struct {
    GuestAddress address; // What is meant, which a reverse iterator's pointer lies after.
    bool ends_elements;   // The address is just past a container's last element.

    const Object *pointer;
    bool is_iterator;
    bool is_before_start;
    bool is_wanted;
    bool has_spot;
    Spot spot;
} Meaning;

// `cursor` is NULL but for an iterator, and `origin` if it is not known.
void meaning_begin(Inspection *inspection, Meaning *meaning, const Object *pointer,
                   const Cursor *cursor, const PointerOrigin *origin);
// Adds `element` and `plainName` to the Target, and marks ends and removed elements. `root` holds
// the raw place, or is NULL.
void meaning_finish(Inspection *inspection, Meaning *meaning, const Root *root, cJSON *target);
// The address of the element that the pointer in a reverse iterator means.
GuestAddress meaning_of_reversed(Inspection *inspection, const Object *pointer);

#endif
