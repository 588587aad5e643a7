// Unsafe, made safe: an access must lie within its object, and must treat references as references.
#include "emulator/jvm/natives/natives.h"
#include "emulator/jvm/runtime/writes.h"

static bool keeps_kinds(const Vm *vm, Ref object, uint32_t offset, char type) {
    const Class *class = object_class(vm, object);
    if (class->element)
        return offset >= ELEMENTS_OFFSET && (class->element == 'L') == (type == 'L') &&
               (type != 'L' ||
                (offset % 4 == 0 && offset < array_at(0, array_length(vm, object), 4)));
    for (uint32_t i = 0; i < class->reference_count; i++)
        if (offset < class->references[i] + 4 &&
            class->references[i] < offset + descriptor_size(type))
            return type == 'L' && offset == class->references[i];
    return type != 'L';
}

// The place that the object and offset name, or 0 with a trap set.
static Ref place(NativeCall *call, char type) {
    Vm *vm = call->vm;
    Ref object = native_object(call, 1);
    int64_t offset = native_long(call, 2);
    if (!object)
        return vm_fatal(vm, "memwalk does not support memory outside the Java heap.");
    if (offset < HEADER_SIZE || offset > (int64_t)object_size(vm, object) - descriptor_size(type) ||
        !keeps_kinds(vm, object, (uint32_t)offset, type))
        return vm_throw(vm, "java/lang/InternalError", "an unsafe access is out of bounds");
    return object + (Ref)offset;
}

// The type of the parameter after the object and the offset.
static char value_type(const NativeCall *call) {
    return descriptor_skip(call->method->descriptor + 1)[1];
}

static uint64_t get(NativeCall *call) {
    char type = *descriptor_result(call->method->descriptor);
    Ref at = place(call, type);
    return at ? load_typed(call->vm, at, type) : 0;
}

static void store(NativeCall *call, Ref at, char type, uint64_t value) {
    store_typed(call->vm, native_object(call, 1), at, type, value);
    writes_note(call->vm, native_object(call, 1), at, descriptor_size(type));
}

static uint64_t put(NativeCall *call) {
    char type = value_type(call);
    Ref at = place(call, type);
    if (at)
        store(call, at, type, slots_get(call->arguments + 4, type));
    return 0;
}

static uint64_t compare_and_exchange(NativeCall *call) {
    char type = value_type(call);
    Ref at = place(call, type);
    uint64_t found = at ? load_typed(call->vm, at, type) : 0;
    if (at && found == slots_get(call->arguments + 4, type))
        store(call, at, type, slots_get(call->arguments + 4 + descriptor_slots(type), type));
    return found;
}

static uint64_t compare_and_set(NativeCall *call) {
    return compare_and_exchange(call) == slots_get(call->arguments + 4, value_type(call));
}

static uint64_t field_offset(NativeCall *call) {
    const Class *class = native_class(call, 1);
    char *name = native_text(call, 2, true);
    const Field *field = class_field(class, name);
    if (class && !field)
        vm_throw(call->vm, "java/lang/InternalError", "%s", name);
    free(name);
    return field ? field->offset : 0;
}

static uint64_t array_base(NativeCall *call) {
    (void)call;
    return ELEMENTS_OFFSET;
}

static uint64_t array_scale(NativeCall *call) {
    const Class *class = native_class(call, 1);
    return class ? class->element_size : 0;
}

const Native natives_of_unsafe[] = {
    {"jdk/internal/misc/Unsafe",
     "getInt* getLong* getReference* getBoolean* getByte* getShort* getChar* getFloat* getDouble*",
     get},
    {"jdk/internal/misc/Unsafe", "put*", put},
    {"jdk/internal/misc/Unsafe", "compareAndSet*", compare_and_set},
    {"jdk/internal/misc/Unsafe", "compareAndExchange*", compare_and_exchange},
    {"jdk/internal/misc/Unsafe", "objectFieldOffset1", field_offset},
    {"jdk/internal/misc/Unsafe", "arrayBaseOffset0", array_base},
    {"jdk/internal/misc/Unsafe", "arrayIndexScale0", array_scale},
    {"jdk/internal/misc/Unsafe", "loadFence storeFence fullFence", native_nothing},
    {"java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8", native_true},
    {0},
};
