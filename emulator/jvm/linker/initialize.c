// The start of a class's initialisation. Vm.initialize, in Java, does the rest.
#include "emulator/jvm/heap/strings.h"
#include "emulator/jvm/linker/loader.h"
#include "emulator/jvm/runtime/threads.h"

bool class_ensure_initialized(Vm *vm, Class *class) {
    if (class_is_ready(vm, class))
        return true;
    int32_t initializer = vm_class_state(vm, class)->initializer;
    if (initializer > 0) {
        thread_await_class(vm);
        return vm_trap(vm, TRAP_RETRY);
    }
    if (initializer == CLASS_FAILED) {
        Text name = {0};
        text_add_binary_name(&name, class->name);
        vm_throw(vm, "java/lang/NoClassDefFoundError", "Could not initialize class %s", name.items);
        VECTOR_FREE(&name);
        return false;
    }
    vm->trap.class = class;
    return vm_trap(vm, TRAP_INITIALIZE);
}

static bool make_statics(Vm *vm, Class *class) {
    Ref statics = heap_new(vm, class->statics, true);
    for (uint32_t i = 0; statics && i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (!field->constant)
            continue;
        uint64_t value = field->type == 'L' ? resolve_string(vm, class, field->constant)
                                            : class->constants[field->constant].bits;
        if (vm->trap.kind)
            return false;
        store_typed(vm, statics, statics + field->offset, field->type, value);
    }
    vm_class_state(vm, class)->statics = statics;
    return statics != 0;
}

bool class_begin_initializing(Vm *vm, Class *class) {
    if (!loader_mirror(vm, class) || (class->statics && !make_statics(vm, class)))
        return false;
    vm_class_state(vm, class)->initializer = (int32_t)vm_thread(vm)->state.id;
    return true;
}
