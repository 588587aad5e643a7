// Visits the pointers that the program can reach, nearest first: its variables, innermost frame
// first, and then the heap blocks that the visitor adds.
#ifndef MEMWALK_INSPECT_POINTER_WALK_H
#define MEMWALK_INSPECT_POINTER_WALK_H

#include "emulator/inspect/inspection.h"

typedef struct PointerWalk PointerWalk;

struct PointerWalk {
    Inspection *inspection;
    // Called for each pointer that is set and not NULL.
    void (*visit)(PointerWalk *walk, const Object *pointer);
    void *context;
    // Objects that may still be looked at. The visitor ends the walk by setting `is_done`.
    size_t budget;
    bool is_done;
    const Object *likeliest; // If set, it is tried before all else.
    VECTOR(Object) queue;
    size_t variables_begun;
    size_t budget_of_each; // If set, the most that one variable may take.
};

void pointer_walk_run(PointerWalk *walk);
// The variables alone, of the frames that a snapshot lists. The visitor may pass over the rest of
// one by setting the budget to 0.
void pointer_walk_shown_variables(PointerWalk *walk, size_t budget_of_each);
void pointer_walk_object(PointerWalk *walk, const Object *object);
// Whether an object of this type may hold a pointer.
bool pointer_walk_enters(const Type *type);

#endif
