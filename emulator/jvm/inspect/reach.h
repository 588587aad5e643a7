// Which objects the roots reach.
#ifndef MEMWALK_JVM_REACH_H
#define MEMWALK_JVM_REACH_H

#include "emulator/jvm/heap/heap.h"

typedef struct Reach Reach;

Reach *reach_find(Vm *vm);
bool reach_has(const Reach *reach, Ref object);
void reach_free(Reach *reach);

#endif
