// Checkpoints of a run. Each is cut into pages, and shares those that its neighbour has too.
#ifndef MEMWALK_JVM_HISTORY_H
#define MEMWALK_JVM_HISTORY_H

#include "emulator/jvm/runtime/vm.h"

typedef struct {
    uint64_t instructions, points, steps;
    VECTOR(struct Region) regions;
} Checkpoint;

typedef struct {
    VECTOR(Checkpoint) checkpoints; // In order of time. The first is never dropped.
    uint64_t bytes;
} History;

void history_free(History *history);
// Takes a checkpoint if one is due, and returns the count of instructions at which to ask again.
// No collection may be under way.
uint64_t history_keep(History *history, Vm *vm);
void history_restore(const Checkpoint *checkpoint, Vm *vm);
void history_forget_from(History *history, uint64_t points);

#endif
