// The native layer under java.base. A function gets its arguments as slots and returns the bits of
// its result. It checks the class of every object that it is given, since the verifier does not.
#ifndef MEMWALK_JVM_NATIVES_H
#define MEMWALK_JVM_NATIVES_H

#include "emulator/jvm/heap/strings.h"
#include "emulator/jvm/linker/loader.h"
#include "emulator/jvm/runtime/frames.h"

typedef struct {
    const char *class_name;
    const char *names; // Separated by spaces. A name that ends in * is a prefix.
    NativeFunction *function;
} Native;

// Each ends with a zeroed entry.
extern const Native natives_of_objects[], natives_of_classes[], natives_of_threads[],
    natives_of_unsafe[], natives_of_math[], natives_of_files[], natives_of_system[];

NativeFunction *natives_find(const Method *method);
uint64_t native_nothing(NativeCall *call);
uint64_t native_true(NativeCall *call);

static inline Ref native_object(const NativeCall *call, uint32_t slot) {
    return call->arguments[slot].bits;
}

static inline int32_t native_int(const NativeCall *call, uint32_t slot) {
    return (int32_t)call->arguments[slot].bits;
}

static inline int64_t native_long(const NativeCall *call, uint32_t slot) {
    return (int64_t)slots_wide(call->arguments + slot);
}

// NULL with a trap set.
static inline Class *native_class(const NativeCall *call, uint32_t slot) {
    return loader_class_of_mirror(call->vm, native_object(call, slot));
}

// The text of a String argument, which the caller frees.
char *native_text(const NativeCall *call, uint32_t slot, bool modified);
// The mirror, or null for NULL.
Ref native_mirror(Vm *vm, Class *class);

// Puts a data file where the program can open it. False if there are too many.
bool files_add(Vm *vm, const char *path, const uint8_t *bytes, size_t size);
// The index of the file with this absolute path, or -1.
int files_find(const Vm *vm, const char *path);

#endif
