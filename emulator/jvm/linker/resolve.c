// Resolution and method selection, after sections 5.4.3 to 5.4.6 of the JVM specification.
#include "emulator/jvm/heap/strings.h"
#include "emulator/jvm/linker/loader.h"

static bool is_internal(const Class *class) {
    while (class->component)
        class = class->component;
    return !class->from_program &&
           (class->hidden || text_starts(class->name, "jdk/") || text_starts(class->name, "sun/"));
}

static bool is_trusted(const Class *class) {
    return !class->from_program || class->hidden;
}

Class *resolve_class(Vm *vm, Class *from, uint32_t index) {
    Constant *constant = &from->constants[index];
    if (constant->class)
        return constant->class;
    Class *class = loader_require(vm, constant->text);
    if (class && !is_trusted(from) && is_internal(class)) {
        vm_throw(vm, "java/lang/IllegalAccessError", "class %s cannot access class %s", from->name,
                 class->name);
        return NULL;
    }
    return constant->class = class;
}

static bool may_access(Vm *vm, const Class *from, const Class *owner, uint16_t flags, Symbol name) {
    bool allowed = flags & ACC_PRIVATE ? from->nest_host == owner->nest_host && owner->from_program
                                       : flags & ACC_PUBLIC || class_same_package(from, owner) ||
                                             (flags & ACC_PROTECTED && class_extends(from, owner));
    return allowed || is_trusted(from) ||
           vm_throw(vm, "java/lang/IllegalAccessError", "class %s tried to access %s.%s",
                    from->name, owner->name, name);
}

static Field *own_field(const Class *class, const Constant *constant) {
    for (uint32_t i = 0; i < class->field_count; i++)
        if (class->fields[i].name == constant->text &&
            class->fields[i].descriptor == constant->descriptor)
            return &class->fields[i];
    return NULL;
}

static Field *find_field(const Class *class, const Constant *constant) {
    Field *field = NULL;
    for (; class && !field; class = class->super) {
        field = own_field(class, constant);
        // The superclass's interfaces come first in the list, and are looked in after it.
        uint32_t first = class->super ? class->super->all_interface_count : 0;
        for (uint32_t i = class->all_interface_count; !field && i-- > first;)
            field = own_field(class->all_interfaces[i], constant);
    }
    return field;
}

Field *resolve_field(Vm *vm, Class *from, uint32_t index) {
    Constant *constant = &from->constants[index];
    if (constant->field)
        return constant->field;
    const Class *class = resolve_class(vm, from, constant->first);
    Field *field = find_field(class, constant);
    if (class && !field)
        vm_throw(vm, "java/lang/NoSuchFieldError", "%s", constant->text);
    if (field && may_access(vm, from, field->owner, field->flags, field->name))
        constant->field = field;
    return constant->field;
}

static Method *own_method(const Class *class, Symbol name, Symbol descriptor) {
    for (uint32_t i = 0; i < class->method_count; i++)
        if (class->methods[i].name == name && class->methods[i].descriptor == descriptor)
            return &class->methods[i];
    return NULL;
}

// The most specific among the interfaces' methods, by preference one with a body.
static Method *interface_method(const Class *class, Symbol name, Symbol descriptor) {
    Method *best = NULL;
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        Method *method = own_method(class->all_interfaces[i], name, descriptor);
        if (!method || method->flags & (ACC_STATIC | ACC_PRIVATE))
            continue;
        if (!best || class_is_assignable(method->owner, best->owner) ||
            (!best->code && !class_is_assignable(best->owner, method->owner)))
            best = method;
    }
    return best;
}

static void report_method(Vm *vm, const char *exception, const Class *class, Symbol name,
                          Symbol descriptor) {
    Text text = {0};
    text_add_type(&text, descriptor_result(descriptor), NAME_QUALIFIED);
    text_add(&text, " ");
    text_add_class(&text, class->name, NAME_QUALIFIED);
    text_add(&text, ".%s", name);
    text_add_parameters(&text, descriptor, NAME_QUALIFIED);
    vm_throw(vm, exception, "'%s'", text.items);
    VECTOR_FREE(&text);
}

Method *resolve_method(Vm *vm, Class *from, uint32_t index) {
    Constant *constant = &from->constants[index];
    if (constant->method)
        return constant->method;
    const Class *class = resolve_class(vm, from, constant->first);
    if (!class)
        return NULL;
    if (text_is(class->name, "java/lang/invoke/VarHandle") &&
        !own_method(class, constant->text, constant->descriptor))
        return constant->method = resolve_variable_access(vm, from, index);
    Method *method = NULL;
    for (const Class *next = class; next && !method; next = next->super)
        method = own_method(next, constant->text, constant->descriptor);
    if (!method)
        method = interface_method(class, constant->text, constant->descriptor);
    if (!method)
        report_method(vm, "java/lang/NoSuchMethodError", class, constant->text,
                      constant->descriptor);
    else if (class->element || may_access(vm, from, method->owner, method->flags, method->name))
        constant->method = method;
    return constant->method;
}

static Method *select_method(const Class *receiver, Method *declared) {
    if (declared->flags & ACC_PRIVATE)
        return declared;
    bool everywhere = declared->flags & (ACC_PUBLIC | ACC_PROTECTED);
    for (const Class *class = receiver; class; class = class->super) {
        Method *method = own_method(class, declared->name, declared->descriptor);
        if (method && !(method->flags & (ACC_STATIC | ACC_PRIVATE)) &&
            (everywhere || class_same_package(class, declared->owner)))
            return method;
    }
    return interface_method(receiver, declared->name, declared->descriptor);
}

Method *resolve_virtual(Vm *vm, Class *receiver, Method *declared) {
    for (size_t i = 0; i < receiver->selections.count; i++)
        if (receiver->selections.items[i].declared == declared)
            return receiver->selections.items[i].chosen;
    if (!class_is_assignable(receiver, declared->owner)) {
        vm_throw(vm, "java/lang/IncompatibleClassChangeError", "Class %s is not a %s",
                 receiver->name, declared->owner->name);
        return NULL;
    }
    Method *chosen = select_method(receiver, declared);
    if (!chosen || chosen->flags & ACC_ABSTRACT) {
        report_method(vm, "java/lang/AbstractMethodError", receiver, declared->name,
                      declared->descriptor);
        return NULL;
    }
    VECTOR_PUSH(&receiver->selections, (Selection){declared, chosen});
    return chosen;
}

Ref resolve_string(Vm *vm, Class *from, uint32_t index) {
    Constant *constant = &from->constants[index];
    if (!constant->literal) {
        constant->literal = (uint32_t)vm->literals.count;
        VECTOR_PUSH(&vm->literals, 0);
    }
    if (!vm->literals.items[constant->literal])
        vm->literals.items[constant->literal] = string_literal(vm, constant->text);
    return vm->literals.items[constant->literal];
}
