// Finding, linking and resolving. There is one class loader. Loading has no effect that a program
// can see, so it may happen at any time. Whatever returns NULL, 0 or false has set a trap.
#ifndef MEMWALK_JVM_LOADER_H
#define MEMWALK_JVM_LOADER_H

#include "emulator/jvm/classfile/writer.h"
#include "emulator/jvm/runtime/vm.h"

bool loader_load_core(Vm *vm);
// Parses and verifies one of the program's files. Returns NULL, or a reason that the caller frees.
char *loader_add_program_class(Vm *vm, const uint8_t *bytes, size_t size);
// Defines the class that `writer` holds, with the rights of `host`.
Class *loader_define_hidden(Vm *vm, Writer *writer, const Class *host);

// This one alone returns NULL without a trap, when there is no such class.
Class *loader_find(Vm *vm, Symbol name);
Class *loader_require(Vm *vm, Symbol name);
Class *loader_named(Vm *vm, const char *name);
Class *loader_array_of(Vm *vm, Class *component);

// The java.lang.Class object, and back.
Ref loader_mirror(Vm *vm, Class *class);
Class *loader_class_of_mirror(Vm *vm, Ref mirror);

// Points a library method at its Java replacement or its C function, if it has one.
void patches_bind(Vm *vm, Method *method);
// For a native method that has neither: finds the private library method that it stands for.
bool patches_bind_alias(Vm *vm, Method *method);

Class *resolve_class(Vm *vm, Class *from, uint32_t index);
Field *resolve_field(Vm *vm, Class *from, uint32_t index);
Method *resolve_method(Vm *vm, Class *from, uint32_t index);
// Returns the static method that does what the invokedynamic asks.
Method *resolve_call_site(Vm *vm, Class *from, uint32_t index);
// Returns the static method that stands for one of VarHandle's, which take any arguments.
Method *resolve_variable_access(Vm *vm, Class *from, uint32_t index);
Ref resolve_string(Vm *vm, Class *from, uint32_t index);
// The method that a virtual or interface call of `declared` runs on this class.
Method *resolve_virtual(Vm *vm, Class *receiver, Method *declared);

static inline bool class_is_ready(Vm *vm, const Class *class) {
    int32_t initializer = vm_class_state(vm, class)->initializer;
    return initializer == CLASS_READY || initializer == (int32_t)vm_thread(vm)->state.id;
}

// True if the class may be used now. Otherwise its initialiser runs first.
bool class_ensure_initialized(Vm *vm, Class *class);
// Makes the statics, sets their constants and gives the class to the current thread to initialise.
bool class_begin_initializing(Vm *vm, Class *class);

#endif
