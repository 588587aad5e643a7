// The one line that stands for a stream, a lock, a thread or any other object of the library.
#ifndef MEMWALK_INSPECT_CONTAINERS_OPAQUE_H
#define MEMWALK_INSPECT_CONTAINERS_OPAQUE_H

#include "emulator/inspect/inspection.h"

// Adds nothing and returns false if the object is not constructed yet, or is destroyed.
bool opaque_add_line(Inspection *inspection, Text *text, const Object *object);

#endif
