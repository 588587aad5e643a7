// What a container holds, read from guest memory.
//
// Nothing that a container says is trusted: its storage must lie in live blocks or in readable
// memory, its size must fit that storage, and its nodes must add up to its size.
#ifndef MEMWALK_INSPECT_CONTAINERS_CONTENTS_H
#define MEMWALK_INSPECT_CONTAINERS_CONTENTS_H

#include "emulator/inspect/containers/shape.h"
#include "emulator/inspect/inspection.h"

typedef enum {
    CONTENTS_SOUND,
    CONTENTS_UNBUILT, // Not constructed yet, or destroyed.
    CONTENTS_DAMAGED,
} ContentsState;

typedef struct {
    Object object;
    const Shape *shape;
    ContentsState state;
    uint64_t size; // UINT64_MAX for a forward_list too long to count.
    uint64_t capacity;
    // The elements that can be had: all, unless the inspection has walked too many nodes.
    uint64_t count;
    GuestAddress first; // Where the elements begin, if they are in one piece.
    // Its nodes in order, or a deque's blocks. They last as long as the inspection.
    const GuestAddress *pieces;
    size_t piece_count;
    uint64_t skipped; // A deque's slots before its first element; a variant's alternative.
} Contents;

// The object's type has a container's form.
Contents contents_of(Inspection *inspection, const Object *object);
// The value of one of the words that the form promises.
uint64_t contents_word(const Contents *contents, size_t index);
// Of a map, the mapped value.
Object contents_element(const Contents *contents, uint64_t index);
Object contents_key(const Contents *contents, uint64_t index);
// How many elements each of a deque's blocks has room for.
uint64_t contents_block_length(const Contents *contents);
// The node in a list or tree object that stands for its end; 0 for other forms.
GuestAddress contents_end_node(const Contents *contents);

// Whether `size` bytes at `address` can be a container's storage.
ContentsState contents_check_storage(Inspection *inspection, GuestAddress address, uint64_t size);

#endif
