#include "emulator/jvm/linker/generate.h"

#include <stdio.h>

#include "emulator/jvm/classfile/reader.h"

static void widen(Writer *writer, char from, char to) {
    static const char kinds[] = "IJFD";
    ptrdiff_t source = strchr(kinds, descriptor_kind(from)) - kinds;
    ptrdiff_t target = strchr(kinds, descriptor_kind(to)) - kinds;
    if (source < target)
        writer_emit(writer, (Opcode)(OP_I2L + 3 * source + target - 1));
}

static void cast(Writer *writer, const char *class_name) {
    writer_emit_u16(writer, OP_CHECKCAST, writer_class_constant(writer, class_name));
}

static void unbox(Vm *vm, Writer *writer, const char *from, const Primitive *to) {
    const Primitive *held = to;
    for (const Primitive *primitive = primitives; primitive->size; primitive++)
        if (text_is(primitive->box, descriptor_class_name(&vm->metaspace, from)))
            held = primitive;
    bool numeric = held->letter != 'Z' && held->letter != 'C';
    const char *owner = numeric ? "java/lang/Number" : held->box;
    char name[16];
    snprintf(name, sizeof name, "%sValue", held->name);
    cast(writer, owner);
    writer_emit_member(writer, OP_INVOKEVIRTUAL, owner, name, (char[]){'(', ')', held->letter, 0});
    widen(writer, held->letter, to->letter);
}

void generate_conversion(Vm *vm, Writer *writer, const char *from, const char *to) {
    const Primitive *source = primitive_of(*from), *target = primitive_of(*to);
    if (*to == 'V') {
        if (*from != 'V')
            writer_emit(writer, descriptor_slots(*from) == 2 ? OP_POP2 : OP_POP);
    } else if (*from == 'V') {
        writer_emit(writer, OP_ACONST_NULL);
    } else if (source && target) {
        widen(writer, *from, *to);
    } else if (source) {
        char descriptor[48];
        snprintf(descriptor, sizeof descriptor, "(%c)L%s;", *from, source->box);
        writer_emit_member(writer, OP_INVOKESTATIC, source->box, "valueOf", descriptor);
    } else if (target) {
        unbox(vm, writer, from, target);
    } else if (!text_starts(to, OBJECT_TYPE) &&
               strncmp(from, to, (size_t)(descriptor_skip(to) - to)) != 0) {
        cast(writer, descriptor_class_name(&vm->metaspace, to));
    }
}

// Defines the class and returns its last method. NULL with a trap set.
static Method *define_class(Vm *vm, Writer *writer, const Class *host) {
    const Class *class = loader_define_hidden(vm, writer, host);
    if (!class)
        return NULL;
    Method *last = &class->methods[class->method_count - 1];
    if (!class->methods[0].code)
        class->methods[0].native = generate_join;
    for (uint32_t i = 0; i < class->method_count; i++)
        class->methods[i].quiet = text_is(class->methods[i].name, "<clinit>");
    return last;
}

static Symbol numbered_name(Vm *vm, const Class *host, const char *role, uint32_t number) {
    char *name = memory_format("%s$$%s$%u", host->name, role, number);
    Symbol symbol = symbol_of(&vm->metaspace, name);
    free(name);
    return symbol;
}

Method *generate_bridge(Vm *vm, Method *method) {
    if (method->bridge)
        return method->bridge;
    Class *owner = method->owner;
    Writer writer = {.name =
                         numbered_name(vm, owner, "Bridge", (uint32_t)(method - owner->methods))};
    bool constructs = text_is(method->name, "<init>"), is_static = method->flags & ACC_STATIC;
    if (constructs) {
        writer_emit_u16(&writer, OP_NEW, writer_class_constant(&writer, owner->name));
        writer_emit(&writer, OP_DUP);
    } else if (!is_static) {
        writer_emit_load(&writer, 'L', 0);
    }
    uint16_t index = 0;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        writer_emit_load(&writer, 'L', 1);
        writer_emit_u16(&writer, OP_SIPUSH, index++);
        writer_emit(&writer, OP_AALOAD);
        generate_conversion(vm, &writer, OBJECT_TYPE, type);
    }
    writer_emit_member(&writer,
                       constructs  ? OP_INVOKESPECIAL
                       : is_static ? OP_INVOKESTATIC
                                   : OP_INVOKEVIRTUAL,
                       owner->name, method->name, method->descriptor);
    if (!constructs)
        generate_conversion(vm, &writer, descriptor_result(method->descriptor), OBJECT_TYPE);
    writer_emit(&writer, OP_ARETURN);
    writer_add_method(&writer, ACC_STATIC, "call", "(" OBJECT_TYPE "[" OBJECT_TYPE ")" OBJECT_TYPE);
    return method->bridge = define_class(vm, &writer, owner);
}

// Boxes the arguments and hands them to VmVarHandle's method of the same name.
Method *resolve_variable_access(Vm *vm, Class *from, uint32_t index) {
    const Constant *site = &from->constants[index];
    Writer writer = {.name = numbered_name(vm, from, "Access", index)};
    Text descriptor = {0};
    text_add(&descriptor, "(");
    uint32_t slot = writer_emit_load(&writer, 'L', 0);
    for (const char *type = site->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        slot = writer_emit_load(&writer, *type, slot);
        generate_conversion(vm, &writer, type, OBJECT_TYPE);
        text_add(&descriptor, OBJECT_TYPE);
    }
    text_add(&descriptor, ")" OBJECT_TYPE);
    const char *name = site->text, *result = descriptor_result(site->descriptor);
    static const char *const families[][2] = {{"getAndAdd", "add"},
                                              {"getAndSet", "swap"},
                                              {"getAndBitwiseOr", "or"},
                                              {"getAndBitwiseAnd", "and"},
                                              {"compareAndSet", "replace"},
                                              {"weakCompareAndSet", "replace"},
                                              {"compareAndExchange", "exchange"},
                                              {"get", "read"},
                                              {"set", "write"}};
    for (size_t i = 0; i < COUNT_OF(families) && name == site->text; i++)
        if (text_starts(name, families[i][0]) && !text_starts(name, "getAndBitwiseXor"))
            name = families[i][1];
    writer_emit_member(&writer, OP_INVOKEVIRTUAL, "java/lang/invoke/VmVarHandle", name,
                       descriptor.items);
    VECTOR_FREE(&descriptor);
    generate_conversion(vm, &writer, OBJECT_TYPE, result);
    writer_emit(&writer, opcode_for_type(OP_IRETURN, *result));
    writer_add_method(&writer, ACC_PRIVATE, "call", site->descriptor);
    return define_class(vm, &writer, from);
}

const Constant *call_site_argument(const CallSite *call_site, uint32_t index, ConstantTag tag) {
    const Bootstrap *bootstrap = call_site->bootstrap;
    const Constant *constant =
        index < bootstrap->count ? &call_site->host->constants[bootstrap->arguments[index]] : NULL;
    return constant && constant->tag == tag ? constant : NULL;
}

Method *resolve_call_site(Vm *vm, Class *from, uint32_t index) {
    static const struct {
        const char *factory, *role;
        bool (*generate)(CallSite *call_site);
    } kinds[] = {
        {"java/lang/invoke/LambdaMetafactory", "Lambda", generate_lambda},
        {"java/lang/invoke/StringConcatFactory", "Concat", generate_concatenation},
        {"java/lang/runtime/ObjectMethods", "Record", generate_record_method},
    };
    Constant *site = &from->constants[index];
    if (site->method)
        return site->method;
    CallSite call_site = {vm, from, site, &from->bootstraps[site->first], {0}};
    const Constant *factory = &from->constants[from->constants[call_site.bootstrap->handle].second];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_is(constant_owner_name(from, factory), kinds[i].factory))
            continue;
        call_site.writer.name = numbered_name(vm, from, kinds[i].role, index);
        if (kinds[i].generate(&call_site)) {
            writer_add_method(&call_site.writer, ACC_STATIC, "call", site->descriptor);
            return site->method = define_class(vm, &call_site.writer, from);
        }
        free(writer_finish(&call_site.writer).items);
        if (!vm->trap.kind)
            vm_throw(vm, "java/lang/BootstrapMethodError", "bad arguments for %s", factory->text);
        return NULL;
    }
    vm_fatal(vm, "memwalk does not support invokedynamic through %s.%s.",
             constant_owner_name(from, factory), factory->text);
    return NULL;
}
