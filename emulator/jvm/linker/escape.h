// Escape analysis and scalar replacement: a model of what HotSpot's C2 compiler does to hot code.
#ifndef MEMWALK_JVM_ESCAPE_H
#define MEMWALK_JVM_ESCAPE_H

#include "emulator/jvm/runtime/vm.h"

// If the current `new` makes an object that cannot outlive its frame, gives it a place beside the
// frame and not in the heap. Otherwise returns 0, with a trap set if a class must be fetched first.
Ref escape_new(Vm *vm, const Class *class);
// The bytes that a frame of this method has beside it, once it has any.
uint32_t escape_scalar_bytes(const Method *method);

#endif
