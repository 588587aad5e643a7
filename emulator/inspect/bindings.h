// C++'s structured bindings, as the source means them. gcc makes the parts of `auto [a, b] = pair`
// references into a hidden copy, and those of `auto &[x, y] = point` plain variables that lie in
// `point`. Here the first are variables that hold their values, and the second references.
#ifndef MEMWALK_INSPECT_BINDINGS_H
#define MEMWALK_INSPECT_BINDINGS_H

#include "emulator/inspect/inspection.h"

// `declared` is the variable as the debug information has it, at `place`.
Object bindings_object(Inspection *inspection, const Frame *frame, const Variable *variable,
                       Object declared, Place *place);
// The slot that holds a binding's address, or 0 if it needs none.
GuestAddress bindings_holder(Inspection *inspection, const Frame *frame, const Variable *variable);
// Whether that slot is yet to be set, so that the name means nothing.
bool bindings_is_pending(Inspection *inspection, const Frame *frame, const Variable *variable);

#endif
