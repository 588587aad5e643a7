// What both collectors do about java.lang.ref and finalizers. While tracing, a collector passes
// over referents. Once it has nothing left to trace, it settles them here, which may give it more.
#ifndef MEMWALK_JVM_REFERENCES_H
#define MEMWALK_JVM_REFERENCES_H

#include "emulator/jvm/heap/collector.h"

// Sets a class's strength and whether it has a finalizer, once it is laid out.
void references_classify(Vm *vm, Class *class);
// For a live object whose class is not strong. Gives the place that is not to be traced, or NULL.
const Ref *references_discover(Vm *vm, Ref object);

// Gives an object's address after tracing, or 0 if it was not reached.
typedef Ref SurvivorLookup(const Vm *vm, Ref object);
// Clears and queues references, and revives objects for their finalizers. True if that left more
// places pending, after which it must be called again.
bool references_settle(Vm *vm, SurvivorLookup *survivor);

#endif
