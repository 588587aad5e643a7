// The exceptions that the VM itself throws.
#include "emulator/jvm/heap/strings.h"
#include "emulator/jvm/linker/loader.h"
#include "emulator/jvm/runtime/frames.h"

static const char *home_of(const Class *class) {
    while (class->component)
        class = class->component;
    return class->from_program ? "unnamed module of loader 'app'"
                               : "module java.base of loader 'bootstrap'";
}

bool fault_class_cast(Vm *vm, const Class *from, const Class *to) {
    Text source = {0}, target = {0}, homes = {0};
    text_add_binary_name(&source, from->name);
    text_add_binary_name(&target, to->name);
    if (text_is(home_of(from), home_of(to)))
        text_add(&homes, "%s and %s are in %s", source.items, target.items, home_of(to));
    else
        text_add(&homes, "%s is in %s; %s is in %s", source.items, home_of(from), target.items,
                 home_of(to));
    vm_throw(vm, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
             source.items, target.items, homes.items);
    VECTOR_FREE(&source);
    VECTOR_FREE(&target);
    VECTOR_FREE(&homes);
    return false;
}

static const Class *define_thrower(Vm *vm, const char *name, const char *exception) {
    static const char *const takes_message = "(Ljava/lang/String;)V";
    Writer writer = {.name = name};
    writer_emit_u16(&writer, OP_NEW, writer_class_constant(&writer, exception));
    writer_emit(&writer, OP_DUP);
    writer_emit_load(&writer, 'L', 0);
    writer_emit_member(&writer, OP_INVOKESPECIAL, exception, "<init>", takes_message);
    writer_emit(&writer, OP_ATHROW);
    writer_add_method(&writer, ACC_STATIC, "raise", takes_message);
    return loader_define_hidden(vm, &writer, vm->known.glue);
}

void fault_raise(Vm *vm) {
    const char *exception = vm->trap.exception;
    vm->trap.kind = TRAP_NONE;
    Ref message = vm->trap.message.count ? string_from_text(vm, vm->trap.message.items, true) : 0;
    if (vm->trap.kind)
        return;
    char *name = memory_format("%s$$Thrower", exception);
    const Class *thrower = *symbol_class(symbol_of(&vm->metaspace, name));
    if (!thrower)
        thrower = define_thrower(vm, name, exception);
    free(name);
    vm_thread(vm)->state.overflowed |= text_is(exception, "java/lang/StackOverflowError");
    if (!thrower)
        return;
    frame_interject(vm, thrower->methods, message, vm_frame(vm)->quiet);
    vm_frame(vm)->thrower = vm->trap.thrower;
}
