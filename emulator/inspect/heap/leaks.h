// The leak check: which of the program's blocks its pointers still reach, in Valgrind's classes.
#ifndef MEMWALK_INSPECT_HEAP_LEAKS_H
#define MEMWALK_INSPECT_HEAP_LEAKS_H

#include "emulator/inspect/heap/blocks.h"

typedef enum { LEAK_DEFINITELY, LEAK_INDIRECTLY, LEAK_POSSIBLY, LEAK_REACHABLE } LeakClass;

typedef struct Leaks Leaks;

Leaks *leaks_check(Blocks *blocks);
// Takes NULL too.
void leaks_destroy(Leaks *leaks);
// A LeakReport of the snapshot format.
cJSON *leaks_json(const Leaks *leaks);
// LEAK_REACHABLE for anything that is not a live block of the program's.
LeakClass leaks_class_of(const Leaks *leaks, GuestAddress data);
const char *leaks_class_name(LeakClass kind);

#endif
