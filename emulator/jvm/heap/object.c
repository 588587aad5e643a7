#include "emulator/jvm/heap/object.h"

// The library's declaration wins over any that a subclass in the program hides it with.
static const Field *library_field(const Vm *vm, Ref object, const char *name, char type) {
    const Class *class = object ? object_class(vm, object) : NULL;
    while (class && class->from_program)
        class = class->super;
    const Field *field = class_field(class, name);
    return field && field->type == type && !(field->flags & ACC_STATIC) ? field : NULL;
}

uint64_t object_get(const Vm *vm, Ref object, const char *field, char type) {
    const Field *found = library_field(vm, object, field, type);
    return found ? load_typed(vm, object + found->offset, type) : 0;
}

void object_set(Vm *vm, Ref object, const char *field, char type, uint64_t value) {
    const Field *found = library_field(vm, object, field, type);
    if (found)
        store_typed(vm, object, object + found->offset, type, value);
}

uint32_t object_hash(Vm *vm, Ref object) {
    uint64_t mark = load_64(vm, object);
    uint32_t hash = mark >> MARK_HASH_SHIFT & MARK_HASH_MASK, *seed = &vm->state.hash_seed;
    while (!hash) { // Marsaglia's xorshift
        *seed ^= *seed << 13;
        *seed ^= *seed >> 17;
        *seed ^= *seed << 5;
        hash = *seed & MARK_HASH_MASK;
    }
    store_64(vm, object, mark | (uint64_t)hash << MARK_HASH_SHIFT);
    return hash;
}
