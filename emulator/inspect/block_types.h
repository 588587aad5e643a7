// Gives heap blocks their types. malloc returns bare bytes, so a block is what the first typed
// pointer to its start says it is, and stays that.
//
// The run itself looks for that pointer in the steps after each allocation and records the answer,
// so a block keeps its type when it leaks. That search is rationed; for a block that it missed, a
// picture takes the word of a pointer that it shows, or else follows all the pointers as they are.
#ifndef MEMWALK_INSPECT_BLOCK_TYPES_H
#define MEMWALK_INSPECT_BLOCK_TYPES_H

#include "emulator/inspect/inspection.h"

typedef struct BlockTypes BlockTypes;

BlockTypes *block_types_create(Subject subject);
void block_types_destroy(BlockTypes *types);

// Takes the type of the block that `pointer` points at from it, if nothing has told it yet.
void block_types_learn(Inspection *inspection, const Object *pointer);
// The block as one object of its type, or as many as were asked for.
Object block_types_object(Inspection *inspection, const Block *block);
// False if the block is known to hold no container, or its type is not known yet.
bool block_types_may_own_storage(Inspection *inspection, const Block *block);
// The type of so many bytes that nothing describes.
const Type *block_types_raw(Inspection *inspection, uint64_t size);
// Whether `array` is the type of a block that no typed pointer has reached.
bool block_types_is_raw(const Type *array);

#endif
