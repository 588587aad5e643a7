// The slow path: the instructions that the interpreter declines.
#include "emulator/jvm/heap/heap.h"
#include "emulator/jvm/linker/escape.h"
#include "emulator/jvm/linker/loader.h"
#include "emulator/jvm/runtime/frames.h"
#include "emulator/jvm/runtime/threads.h"

enum { FIRST_ARRAY_CODE = 4 };

static InstructionResult done_if(bool succeeded) {
    return succeeded ? INSTRUCTION_DONE : INSTRUCTION_TRAPPED;
}

static InstructionResult ready_if(bool succeeded) {
    return succeeded ? INSTRUCTION_READY : INSTRUCTION_TRAPPED;
}

static bool wrong_class(Vm *vm) {
    const Method *method = vm_frame(vm)->method;
    return vm_throw(vm, "java/lang/VerifyError", "Bad type on operand stack in %s.%s",
                    method->owner->name, method->name);
}

static bool matches_static(Vm *vm, uint16_t flags, bool expected, Symbol name) {
    return !!(flags & ACC_STATIC) == expected ||
           vm_throw(vm, "java/lang/IncompatibleClassChangeError", "Expected %s to be %s", name,
                    expected ? "static" : "non-static");
}

// Pops `count` slots, pushes `result` if there is one, and moves on.
static bool finish(Vm *vm, const Bytecode *bytecode, uint32_t count, Ref result) {
    if (vm->trap.kind)
        return false;
    Frame *frame = vm_frame(vm);
    frame->top -= count;
    if (result)
        vm_thread(vm)->slots.items[frame->top++] = slot_of(TAG_REFERENCE, result);
    frame->pc += bytecode->length;
    return true;
}

static bool explain_array_access(Vm *vm, Opcode opcode) {
    const char *pops = opcode_table[opcode].pops;
    const Slot *operands = frame_top(vm) - strlen(pops);
    operands -= descriptor_slots(pops[strlen(pops) - 1]) - 1;
    if (!operands[0].bits)
        return fault_null_pointer(vm);
    const Class *class = object_class(vm, operands[0].bits);
    if (!class->element)
        return wrong_class(vm);
    uint32_t length = array_length(vm, operands[0].bits);
    if (operands[1].bits >= length)
        return vm_throw(vm, "java/lang/ArrayIndexOutOfBoundsException",
                        "Index %d out of bounds for length %u", (int32_t)operands[1].bits, length);
    if (opcode != OP_AASTORE || class->element != 'L')
        return wrong_class(vm);
    Text name = {0};
    text_add_binary_name(&name, object_class(vm, operands[2].bits)->name);
    vm_throw(vm, "java/lang/ArrayStoreException", "%s", name.items);
    VECTOR_FREE(&name);
    return false;
}

static bool prepare_field(Vm *vm, Class *from, const Bytecode *bytecode) {
    const Field *field = resolve_field(vm, from, bytecode->index);
    bool is_static = bytecode->opcode <= OP_PUTSTATIC;
    if (!field || !matches_static(vm, field->flags, is_static, field->name))
        return false;
    if (is_static)
        return class_ensure_initialized(vm, field->owner);
    uint32_t depth = bytecode->opcode == OP_PUTFIELD ? descriptor_slots(field->type) + 1 : 1;
    Ref object = (frame_top(vm) - depth)->bits;
    if (!object)
        return fault_null_pointer(vm);
    return class_extends(object_class(vm, object), field->owner) || wrong_class(vm);
}

static bool invoke(Vm *vm, Class *from, const Bytecode *bytecode) {
    Opcode opcode = bytecode->opcode;
    Method *method = opcode == OP_INVOKEDYNAMIC ? resolve_call_site(vm, from, bytecode->index)
                                                : resolve_method(vm, from, bytecode->index);
    bool is_static = opcode == OP_INVOKESTATIC || opcode == OP_INVOKEDYNAMIC;
    if (!method || !matches_static(vm, method->flags, is_static, method->name))
        return false;
    if (is_static)
        return class_ensure_initialized(vm, method->owner) && frame_call(vm, method);
    Ref receiver = (frame_top(vm) - method->argument_slots)->bits;
    if (!receiver)
        return fault_null_pointer(vm);
    if (opcode == OP_INVOKESPECIAL)
        return frame_call(vm, method);
    Class *class = object_class(vm, receiver);
    Method *target = method->owner->hidden ? method : resolve_virtual(vm, class, method);
    if (!target)
        return false;
    from->constants[bytecode->index].receiver = class;
    from->constants[bytecode->index].target = target;
    return frame_call(vm, target);
}

static Ref new_object(Vm *vm, Class *class) {
    if (class->flags & (ACC_INTERFACE | ACC_ABSTRACT))
        return vm_throw(vm, "java/lang/InstantiationError", "%s", class->name);
    if (!class_ensure_initialized(vm, class))
        return 0;
    const Frame *frame = vm_frame(vm);
    Ref scalar =
        vm->options.escape_analysis && frame->method->steppable ? escape_new(vm, class) : 0;
    return scalar || vm->trap.kind ? scalar : heap_new(vm, class, frame->quiet);
}

static Ref new_array(Vm *vm, const Class *class, const Slot *lengths, uint32_t count) {
    for (uint32_t i = count; i--;)
        if ((int32_t)lengths[i].bits < 0)
            return heap_new_array(vm, class, (int32_t)lengths[i].bits, false);
    Ref array = heap_new_array(vm, class, (int32_t)lengths->bits, vm_frame(vm)->quiet);
    for (uint32_t i = 0; array && count > 1 && i < lengths->bits; i++) {
        Ref row = new_array(vm, class->component, lengths + 1, count - 1);
        if (!row)
            return 0;
        store_reference(vm, array, array_at(array, i, sizeof(Ref)), row);
    }
    return array;
}

static bool use_class(Vm *vm, Class *class, const Bytecode *bytecode) {
    uint32_t count = bytecode->opcode == OP_MULTIANEWARRAY ? (uint32_t)bytecode->value : 1;
    if (class && bytecode->opcode == OP_ANEWARRAY)
        class = loader_array_of(vm, class);
    if (!class)
        return false;
    if (bytecode->opcode == OP_NEW)
        return finish(vm, bytecode, 0, new_object(vm, class));
    if (bytecode->opcode <= OP_LDC_W)
        return finish(vm, bytecode, 0, loader_mirror(vm, class));
    return finish(vm, bytecode, count, new_array(vm, class, frame_top(vm) - count, count));
}

static bool prepare_cast(Vm *vm, const Class *class, Opcode opcode) {
    const Class *actual = object_class(vm, frame_top(vm)[-1].bits);
    return class && (opcode == OP_INSTANCEOF || class_is_assignable(actual, class) ||
                     fault_class_cast(vm, actual, class));
}

static bool use_object(Vm *vm, const Bytecode *bytecode) {
    Ref object = frame_top(vm)[-1].bits;
    if (!object)
        return fault_null_pointer(vm);
    if (bytecode->opcode == OP_MONITORENTER)
        return monitor_enter(vm, object, 1) && finish(vm, bytecode, 1, 0);
    if (bytecode->opcode == OP_MONITOREXIT)
        return monitor_exit(vm, object, 1)
                   ? finish(vm, bytecode, 1, 0)
                   : vm_throw_plain(vm, "java/lang/IllegalMonitorStateException");
    if (bytecode->opcode != OP_ATHROW ||
        !class_extends(object_class(vm, object), vm->known.throwable))
        return wrong_class(vm);
    vm_thread(vm)->state.exception = object;
    vm_frame(vm)->top--;
    vm_note(vm, (Event){EVENT_THROW, .class = object_class(vm, object)});
    return true;
}

InstructionResult instruction_execute(Vm *vm) {
    const Frame *frame = vm_frame(vm);
    Class *from = frame->method->owner;
    Bytecode bytecode = bytecode_decode(frame->method, frame->pc);
    switch (bytecode.opcode) {
    case OP_LDC:
    case OP_LDC_W:
        if (from->constants[bytecode.index].tag == CONSTANT_STRING)
            return ready_if(resolve_string(vm, from, bytecode.index));
        if (from->constants[bytecode.index].tag != CONSTANT_CLASS)
            return done_if(vm_fatal(vm, "memwalk does not support method handles."));
        // fall through
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY:
        return done_if(use_class(vm, resolve_class(vm, from, bytecode.index), &bytecode));
    case OP_NEWARRAY:
        return done_if(
            use_class(vm, vm->known.arrays[bytecode.value - FIRST_ARRAY_CODE], &bytecode));
    case OP_IALOAD ... OP_SALOAD:
    case OP_IASTORE ... OP_SASTORE: return done_if(explain_array_access(vm, bytecode.opcode));
    case OP_IDIV ... OP_LREM:
        return done_if(vm_throw(vm, "java/lang/ArithmeticException", "/ by zero"));
    case OP_IRETURN ... OP_RETURN:
        frame_return(vm, descriptor_slots(*descriptor_result(frame->method->descriptor)));
        return INSTRUCTION_DONE;
    case OP_GETSTATIC ... OP_PUTFIELD: return ready_if(prepare_field(vm, from, &bytecode));
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return done_if(invoke(vm, from, &bytecode));
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
        return ready_if(prepare_cast(vm, resolve_class(vm, from, bytecode.index), bytecode.opcode));
    default: return done_if(use_object(vm, &bytecode));
    }
}
