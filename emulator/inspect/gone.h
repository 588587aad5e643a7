// What a dangling pointer was made to point at.
#ifndef MEMWALK_INSPECT_GONE_H
#define MEMWALK_INSPECT_GONE_H

#include "emulator/inspect/roots.h"

// Adds `gone` to a Target, if it is known. `origin` is the pointer's, and `root` is what lies at
// `address` now. Either may be NULL.
void gone_add(Inspection *inspection, cJSON *target, GuestAddress address,
              const PointerOrigin *origin, const Root *root);

#endif
