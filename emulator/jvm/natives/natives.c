#include "emulator/jvm/natives/natives.h"

static bool names_include(const char *names, Symbol name) {
    while (*names) {
        size_t length = strcspn(names, " *");
        if (!strncmp(names, name, length) && (names[length] == '*' || !name[length]))
            return true;
        names += length + strspn(names + length, " *");
    }
    return false;
}

NativeFunction *natives_find(const Method *method) {
    static const Native *const families[] = {
        natives_of_objects, natives_of_classes, natives_of_threads, natives_of_unsafe,
        natives_of_math,    natives_of_files,   natives_of_system};
    // HotSpot replaces some of Math's methods too, with results that differ from their bytecode's.
    if (!(method->flags & ACC_NATIVE) && !text_is(method->owner->name, "java/lang/Math"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const Native *native = families[i]; native->function; native++)
            if (text_is(native->class_name, method->owner->name) &&
                names_include(native->names, method->name))
                return native->function;
    return names_include("registerNatives initIDs initNative", method->name) ? native_nothing
                                                                             : NULL;
}

uint64_t native_nothing(NativeCall *call) {
    (void)call;
    return 0;
}

uint64_t native_true(NativeCall *call) {
    (void)call;
    return 1;
}

char *native_text(const NativeCall *call, uint32_t slot, bool modified) {
    Text text = {0};
    text_add_string(&text, string_view(call->vm, native_object(call, slot)), modified);
    return text.items;
}

Ref native_mirror(Vm *vm, Class *class) {
    return class ? loader_mirror(vm, class) : 0;
}
