// java.lang.Class, class initialisation, and the facts from which VmReflection builds its objects.
#include "emulator/jvm/linker/generate.h"
#include "emulator/jvm/natives/natives.h"
#include "emulator/jvm/runtime/threads.h"

// Defines a native method whose first argument is a Class, as an expression of `class` and `vm`.
#define CLASS_QUERY(name, result)                                                                  \
    static uint64_t name(NativeCall *call) {                                                       \
        Vm *vm = call->vm;                                                                         \
        Class *class = loader_class_of_mirror(vm, native_object(call, 0));                         \
        return class ? (result) : 0;                                                               \
    }

static Ref mirror_named(Vm *vm, Symbol name) {
    return name ? native_mirror(vm, loader_require(vm, name)) : 0;
}

static Ref literal_or_null(Vm *vm, Symbol text) {
    return text ? string_literal(vm, text) : 0;
}

static Ref name_of(Vm *vm, const Class *class) {
    Text text = {0};
    text_add_binary_name(&text, class->name);
    Ref name = string_literal(vm, text.items);
    VECTOR_FREE(&text);
    object_set(vm, vm_class_state(vm, class)->mirror, "name", 'L', name);
    return name;
}

static bool assignable_from(NativeCall *call, const Class *class) {
    const Class *other = native_class(call, 1);
    return other && class_is_assignable(other, class);
}

static Ref interface_at(Vm *vm, const Class *class, uint32_t index) {
    return index < class->interface_count ? loader_mirror(vm, class->interfaces[index]) : 0;
}

// Superinterfaces are initialised with a class only if they have default methods.
static bool initialize_supertypes(Vm *vm, const Class *class) {
    if (class->flags & ACC_INTERFACE || !class->super)
        return true;
    if (!class_ensure_initialized(vm, class->super))
        return false;
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        Class *interface = class->all_interfaces[i];
        for (uint32_t j = 0; j < interface->method_count; j++)
            if (!(interface->methods[j].flags & (ACC_ABSTRACT | ACC_STATIC)) &&
                !class_ensure_initialized(vm, interface))
                return false;
    }
    return true;
}

static bool run_initializer(NativeCall *call, const Class *class) {
    Method *method = class_method(class, "<clinit>", "()V");
    if (method && method->code && method->flags & ACC_STATIC)
        call->tail = method->replacement ? method->replacement : method;
    return true;
}

static bool end_initializing(Vm *vm, const Class *class, bool succeeded) {
    if (vm_class_state(vm, class)->initializer > 0)
        vm_class_state(vm, class)->initializer = succeeded ? CLASS_READY : CLASS_FAILED;
    thread_wake_all(vm, THREAD_BLOCKED, 0);
    return true;
}

static Ref allocate_instance(NativeCall *call, Class *class) {
    if (class->flags & (ACC_ABSTRACT | ACC_INTERFACE))
        return vm_throw(call->vm, "java/lang/InstantiationException", "%s", class->name);
    return class_ensure_initialized(call->vm, class) ? heap_new(call->vm, class, call->quiet) : 0;
}

// Members are numbered: the fields first, then the methods.
static Ref describe_member(NativeCall *call, const Class *class, uint32_t index) {
    Text text = {0};
    if (index < class->field_count) {
        const Field *field = &class->fields[index];
        text_add(&text, "%u\n%s\n%s\n%s\n", field->flags, field->name, field->descriptor,
                 field->signature ? field->signature : "");
    } else if (index - class->field_count < class->method_count) {
        const Method *method = &class->methods[index - class->field_count];
        text_add(&text, "%u\n%s\n%s\n%s\n", method->flags, method->name, method->descriptor,
                 method->signature ? method->signature : "");
        for (uint32_t i = 0; i < method->thrown_count; i++)
            text_add(&text, "L%s;", method->thrown[i]);
    }
    Ref description = text.items ? string_from_text(call->vm, text.items, true) : 0;
    VECTOR_FREE(&text);
    return description;
}

static Ref invoke_member(NativeCall *call, const Class *class, uint32_t index) {
    if (index - class->field_count < class->method_count)
        call->tail = generate_bridge(call->vm, &class->methods[index - class->field_count]);
    return 0;
}

CLASS_QUERY(is_instance, native_object(call, 1) &&
                             class_is_assignable(object_class(vm, native_object(call, 1)), class))
CLASS_QUERY(is_assignable_from, assignable_from(call, class))
CLASS_QUERY(is_interface, !!(class->flags & ACC_INTERFACE))
CLASS_QUERY(is_array, !!class->element)
CLASS_QUERY(is_primitive, !!class->primitive)
CLASS_QUERY(is_hidden, class->hidden)
CLASS_QUERY(is_record, class->is_record)
CLASS_QUERY(get_name, name_of(vm, class))
CLASS_QUERY(get_superclass, class->flags &ACC_INTERFACE ? 0 : native_mirror(vm, class->super))
CLASS_QUERY(get_interface, interface_at(vm, class, (uint32_t)native_int(call, 1)))
CLASS_QUERY(get_modifiers, class->modifiers)
CLASS_QUERY(get_access_flags, class->flags)
CLASS_QUERY(get_declaring_class, mirror_named(vm, class->outer_name))
CLASS_QUERY(get_enclosing_class, mirror_named(vm, class->enclosing_name))
CLASS_QUERY(get_enclosing_method, literal_or_null(vm, class->enclosing_method))
CLASS_QUERY(get_enclosing_descriptor, literal_or_null(vm, class->enclosing_descriptor))
CLASS_QUERY(get_signature, literal_or_null(vm, class->signature))
CLASS_QUERY(is_from_program, class->from_program)
CLASS_QUERY(get_nest_host, mirror_named(vm, class->nest_host))
CLASS_QUERY(get_simple_name, literal_or_null(vm, class->simple_name))
CLASS_QUERY(wants_assertions, class->from_program && vm->options.assertions)
CLASS_QUERY(get_statics,
            class_ensure_initialized(vm, class) ? vm_class_state(vm, class)->statics : 0)
CLASS_QUERY(get_member, describe_member(call, class, (uint32_t)native_int(call, 1)))
CLASS_QUERY(invoke, invoke_member(call, class, (uint32_t)native_int(call, 1)))
CLASS_QUERY(new_instance, allocate_instance(call, class))
CLASS_QUERY(is_initialized, class_is_ready(vm, class))
CLASS_QUERY(prepare_supertypes, initialize_supertypes(vm, class))
CLASS_QUERY(call_initializer, run_initializer(call, class))
CLASS_QUERY(finish_initializing, end_initializing(vm, class, native_int(call, 1)))

static uint64_t primitive_class(NativeCall *call) {
    char *name = native_text(call, 0, true);
    Class *class = NULL;
    for (size_t i = 0; i < PRIMITIVE_COUNT; i++)
        if (text_is(name, primitives[i].name) || (*name == primitives[i].letter && !name[1]))
            class = call->vm->known.primitives[i];
    free(name);
    return native_mirror(call->vm, class);
}

static uint64_t find_class(NativeCall *call) {
    char *name = native_text(call, 0, true);
    Class *class = loader_find(call->vm, symbol_of(&call->vm->metaspace, name));
    free(name);
    return class && !(class->hidden && strstr(class->name, "$$")) ? loader_mirror(call->vm, class)
                                                                  : 0;
}

// The class of the method that called the one that asks, reflection's own frames aside.
static uint64_t caller_class(NativeCall *call) {
    const Thread *thread = vm_thread(call->vm);
    for (size_t i = thread->frames.count - 1; i--;) {
        Class *class = thread->frames.items[i].method->owner;
        if (!i || !(class->hidden || text_starts(class->name, "jdk/internal/reflect/") ||
                    text_is(class->name, "java/lang/reflect/Method")))
            return loader_mirror(call->vm, class);
    }
    return 0;
}

static uint64_t are_nest_mates(NativeCall *call) {
    const Class *first = native_class(call, 0), *second = first ? native_class(call, 1) : NULL;
    return second && first->nest_host == second->nest_host;
}

const Native natives_of_classes[] = {
    {"java/lang/Class", "isInstance", is_instance},
    {"java/lang/Class", "isAssignableFrom", is_assignable_from},
    {"java/lang/Class", "isInterface", is_interface},
    {"java/lang/Class", "isArray", is_array},
    {"java/lang/Class", "isPrimitive", is_primitive},
    {"java/lang/Class", "isHidden", is_hidden},
    {"java/lang/Class", "isRecord0", is_record},
    {"java/lang/Class", "initClassName", get_name},
    {"java/lang/Class", "getSuperclass", get_superclass},
    {"java/lang/Class", "getModifiers", get_modifiers},
    {"java/lang/Class", "getDeclaringClass0", get_declaring_class},
    {"java/lang/Class", "getNestHost0", get_nest_host},
    {"java/lang/Class", "getSimpleBinaryName0", get_simple_name},
    {"java/lang/Class", "getGenericSignature0", get_signature},
    {"java/lang/Class", "desiredAssertionStatus0", wants_assertions},
    {"java/lang/Class", "getPrimitiveClass", primitive_class},
    {"java/lang/Class", "getSigners getProtectionDomain0", native_nothing},
    {"jdk/internal/reflect/Reflection", "getCallerClass", caller_class},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", get_access_flags},
    {"jdk/internal/reflect/Reflection", "areNestMates", are_nest_mates},
    {"java/lang/Vm", "primitiveClass", primitive_class},
    {"java/lang/Vm", "findClass", find_class},
    {"java/lang/Vm", "interfaceAt", get_interface},
    {"java/lang/Vm", "enclosingClass", get_enclosing_class},
    {"java/lang/Vm", "enclosingMethod", get_enclosing_method},
    {"java/lang/Vm", "enclosingDescriptor", get_enclosing_descriptor},
    {"java/lang/Vm", "isFromProgram", is_from_program},
    {"java/lang/Vm", "statics", get_statics},
    {"java/lang/Vm", "member", get_member},
    {"java/lang/Vm", "invoke", invoke},
    {"java/lang/Vm", "allocate", new_instance},
    {"java/lang/Vm", "isInitialized", is_initialized},
    {"java/lang/Vm", "initializeSupertypes", prepare_supertypes},
    {"java/lang/Vm", "runInitializer", call_initializer},
    {"java/lang/Vm", "finishInitializing", finish_initializing},
    {0},
};
