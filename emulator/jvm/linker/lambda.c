// A lambda's class, as LambdaMetafactory would spin it: a field for each captured value, and the
// interface's method, which passes them on with its own arguments.
#include <stdio.h>

#include "emulator/jvm/linker/generate.h"

enum { HANDLE_VIRTUAL = 5, HANDLE_STATIC, HANDLE_SPECIAL, HANDLE_CONSTRUCTOR, HANDLE_INTERFACE };
enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };

static void access_capture(CallSite *call_site, Opcode opcode, uint32_t index, const char *type) {
    char name[16];
    snprintf(name, sizeof name, "arg$%u", index + 1);
    Symbol descriptor =
        symbol_of_bytes(&call_site->vm->metaspace, type, (size_t)(descriptor_skip(type) - type));
    if (opcode == OP_PUTFIELD)
        writer_add_field(&call_site->writer, ACC_PRIVATE | ACC_FINAL, name, descriptor, NULL);
    writer_emit_member(&call_site->writer, opcode, call_site->writer.name, name, descriptor);
}

// Loads the captures and arguments as the types in `wanted`. False if their numbers differ.
static bool load_arguments(CallSite *call_site, const char *erased, const char *wanted) {
    Writer *writer = &call_site->writer;
    const char *exact = call_site_argument(call_site, 2, CONSTANT_METHOD_TYPE)->text + 1;
    uint32_t index = 0, slot = 1;
    for (const char *type = call_site->site->descriptor + 1; *type != ')' && *wanted != ')';
         type = descriptor_skip(type), wanted = descriptor_skip(wanted)) {
        writer_emit_load(writer, 'L', 0);
        access_capture(call_site, OP_GETFIELD, index++, type);
    }
    for (erased++; *erased != ')' && *exact != ')' && *wanted != ')';) {
        slot = writer_emit_load(writer, *erased, slot);
        generate_conversion(call_site->vm, writer, erased, exact);
        generate_conversion(call_site->vm, writer, exact, wanted);
        erased = descriptor_skip(erased);
        exact = descriptor_skip(exact);
        wanted = descriptor_skip(wanted);
    }
    return *erased == ')' && *wanted == ')';
}

static bool add_forwarder(CallSite *call_site, const char *erased) {
    static const Opcode opcodes[] = {OP_INVOKEVIRTUAL, OP_INVOKESTATIC, OP_INVOKESPECIAL,
                                     OP_INVOKESPECIAL, OP_INVOKEINTERFACE};
    Writer *writer = &call_site->writer;
    const Constant *handle = call_site_argument(call_site, 1, CONSTANT_METHOD_HANDLE);
    const Constant *target = &call_site->host->constants[handle->second];
    Symbol owner = constant_owner_name(call_site->host, target);
    bool constructs = handle->first == HANDLE_CONSTRUCTOR;
    if (constructs) {
        writer_emit_u16(writer, OP_NEW, writer_class_constant(writer, owner));
        writer_emit(writer, OP_DUP);
    }
    bool has_receiver = !constructs && handle->first != HANDLE_STATIC;
    char *wanted = memory_format("%s%s", has_receiver ? OBJECT_TYPE : "", target->descriptor + 1);
    bool matches = load_arguments(call_site, erased, wanted);
    free(wanted);
    writer_emit_member(writer, opcodes[handle->first - HANDLE_VIRTUAL], owner, target->text,
                       target->descriptor);
    const char *result = descriptor_result(erased);
    generate_conversion(call_site->vm, writer,
                        constructs ? OBJECT_TYPE : descriptor_result(target->descriptor), result);
    writer_emit(writer, opcode_for_type(OP_IRETURN, *result));
    writer_add_method(writer, ACC_PUBLIC, call_site->site->text, erased);
    return matches;
}

static uint32_t number_argument(const CallSite *call_site, uint32_t index) {
    const Constant *number = call_site_argument(call_site, index, CONSTANT_INTEGER);
    return number ? (uint32_t)number->bits : 0;
}

// What altMetafactory adds: more interfaces, and more forms of the method.
static bool add_extras(CallSite *call_site) {
    uint32_t flags = number_argument(call_site, 3), next = 4;
    if (flags & FLAG_SERIALIZABLE)
        writer_add_interface(&call_site->writer, "java/io/Serializable");
    for (uint32_t n = flags & FLAG_MARKERS ? number_argument(call_site, next++) : 0; n; n--) {
        const Constant *marker = call_site_argument(call_site, next++, CONSTANT_CLASS);
        if (!marker)
            return false;
        writer_add_interface(&call_site->writer, marker->text);
    }
    for (uint32_t n = flags & FLAG_BRIDGES ? number_argument(call_site, next++) : 0; n; n--) {
        const Constant *bridge = call_site_argument(call_site, next++, CONSTANT_METHOD_TYPE);
        if (!bridge || !add_forwarder(call_site, bridge->text))
            return false;
    }
    return true;
}

// A lambda that captures nothing has one instance, made when its class is initialised.
static void emit_factory(CallSite *call_site) {
    Writer *writer = &call_site->writer;
    const char *type = call_site->site->descriptor + 1;
    writer_emit_u16(writer, OP_NEW, writer_class_constant(writer, writer->name));
    if (*type == ')') {
        writer_add_field(writer, ACC_STATIC, "instance", OBJECT_TYPE, NULL);
        writer_emit_member(writer, OP_PUTSTATIC, writer->name, "instance", OBJECT_TYPE);
        writer_emit(writer, OP_RETURN);
        writer_add_method(writer, ACC_STATIC, "<clinit>", "()V");
        writer_emit_member(writer, OP_GETSTATIC, writer->name, "instance", OBJECT_TYPE);
    }
    for (uint32_t index = 0, slot = 0; *type != ')'; type = descriptor_skip(type)) {
        writer_emit(writer, OP_DUP);
        slot = writer_emit_load(writer, *type, slot);
        access_capture(call_site, OP_PUTFIELD, index++, type);
    }
    writer_emit(writer, OP_ARETURN);
}

bool generate_lambda(CallSite *call_site) {
    const Constant *erased = call_site_argument(call_site, 0, CONSTANT_METHOD_TYPE);
    const Constant *handle = call_site_argument(call_site, 1, CONSTANT_METHOD_HANDLE);
    const char *interface = descriptor_result(call_site->site->descriptor);
    if (!erased || !handle || handle->first < HANDLE_VIRTUAL || *interface != 'L' ||
        !call_site_argument(call_site, 2, CONSTANT_METHOD_TYPE) ||
        !resolve_method(call_site->vm, call_site->host, handle->second))
        return false;
    writer_add_interface(&call_site->writer,
                         descriptor_class_name(&call_site->vm->metaspace, interface));
    if (!add_forwarder(call_site, erased->text) || !add_extras(call_site))
        return false;
    emit_factory(call_site);
    return true;
}
