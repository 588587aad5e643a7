// Chooses which elements of an array or a container a snapshot lists.
//
// A short sequence is listed whole. Of a long one, these are listed one by one: what the view asks
// for, what is pointed at, and what the innermost frame's integers could index. Between them, a run
// of equal elements is one entry. Entries that were written or that point somewhere have a budget
// of their own, so plain ones never crowd them out.
#ifndef MEMWALK_INSPECT_FOLDING_H
#define MEMWALK_INSPECT_FOLDING_H

#include "emulator/inspect/inspection.h"

typedef struct {
    const char *id; // Its key in the view's `open`.
    uint64_t length;
    // The elements follow `first` in memory, unless `scattered` holds all `length` of them.
    // If `first` is a bit-field, they are single bits.
    Object first;
    const Object *scattered;
} Sequence;

typedef struct {
    uint64_t index;
    uint64_t repeats; // 1 for an element that stands for itself alone.
} FoldedEntry;

typedef struct {
    VECTOR(FoldedEntry) entries; // In order. The caller frees them.
    size_t room_each;            // The room to pass on to the sequences inside each entry.
} Folding;

// How many values the next variable or block may take up. It shrinks as the snapshot fills.
size_t folding_room(const Inspection *inspection);
Folding folding_plan(Inspection *inspection, const Sequence *sequence, size_t room);
Object folding_element(const Sequence *sequence, uint64_t index);
// Adds `index` and `repeats` to the entry's Value.
void folding_mark(cJSON *value, FoldedEntry entry);

#endif
