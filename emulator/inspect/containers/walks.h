// Finds the pieces of containers that have many: the nodes of lists, trees and hash tables, and the
// blocks of deques. Each container is walked once in an inspection.
#ifndef MEMWALK_INSPECT_CONTAINERS_WALKS_H
#define MEMWALK_INSPECT_CONTAINERS_WALKS_H

#include "emulator/inspect/containers/contents.h"

// Fills in the size, the count and the pieces.
ContentsState walks_read(Inspection *inspection, Contents *contents);
void walks_free(Inspection *inspection);

#endif
