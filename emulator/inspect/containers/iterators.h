// What an iterator means: an element, its container's end, or something that is gone.
#ifndef MEMWALK_INSPECT_CONTAINERS_ITERATORS_H
#define MEMWALK_INSPECT_CONTAINERS_ITERATORS_H

#include "emulator/inspect/containers/contents.h"

// Adds `target` and `text` to the iterator's Container.
void iterators_add(Inspection *inspection, cJSON *container, const Contents *iterator);

#endif
