// String concatenation, and a record's toString, hashCode and equals. Like HotSpot's, a
// concatenation allocates just the result and its array, besides what toString calls make.
#include <inttypes.h>
#include <stdio.h>

#include "emulator/jvm/heap/strings.h"
#include "emulator/jvm/linker/generate.h"
#include "emulator/jvm/runtime/frames.h"

enum { RECIPE_ARGUMENT = 1, RECIPE_CONSTANT = 2, RECIPE_ESCAPE = 2 };

static const char *erased(const char *type, char *letter) {
    letter[0] = *type;
    letter[1] = 0;
    return primitive_of(*type) ? letter : OBJECT_TYPE;
}

static bool needs_java_to_print(const char *type) {
    return strchr("FDL[", *type);
}

// Declares the native method, which comes first in its class, and returns its descriptor.
static Symbol declare_join(CallSite *call_site, const char *types, const char *recipe) {
    Text text = {0};
    text_add(&text, "(");
    for (char letter[2]; *types != ')'; types = descriptor_skip(types))
        text_add(&text, "%s", needs_java_to_print(types) ? STRING_TYPE : erased(types, letter));
    text_add(&text, ")" STRING_TYPE);
    Symbol descriptor = symbol_of(&call_site->vm->metaspace, text.items);
    VECTOR_FREE(&text);
    writer_add_field(&call_site->writer, ACC_STATIC, "recipe", STRING_TYPE, recipe);
    writer_add_method(&call_site->writer, ACC_STATIC, "join", descriptor);
    return descriptor;
}

static void emit_printable(Writer *writer, const char *type) {
    char descriptor[64], letter[2];
    snprintf(descriptor, sizeof descriptor, "(%s)" STRING_TYPE, erased(type, letter));
    if (needs_java_to_print(type) && !text_starts(type, STRING_TYPE))
        writer_emit_member(writer, OP_INVOKESTATIC, "java/lang/String", "valueOf", descriptor);
}

static void emit_join(Writer *writer, Symbol descriptor) {
    writer_emit_member(writer, OP_INVOKESTATIC, writer->name, "join", descriptor);
    writer_emit(writer, OP_ARETURN);
}

// In our recipes the constants are spelled out, with an escape before each marker in them.
static bool expand_recipe(const CallSite *call_site, const char *given, Text *recipe) {
    for (uint32_t next = 1; *given; given++) {
        const Constant *constant = call_site_argument(call_site, next, CONSTANT_STRING);
        if (*given != RECIPE_CONSTANT) {
            VECTOR_PUSH(recipe, *given);
            continue;
        }
        if (!constant)
            return false;
        for (const char *text = call_site_argument(call_site, next++, CONSTANT_STRING)->text; *text;
             text++) {
            if (*text == RECIPE_ARGUMENT || *text == RECIPE_ESCAPE)
                VECTOR_PUSH(recipe, RECIPE_ESCAPE);
            VECTOR_PUSH(recipe, *text);
        }
    }
    return true;
}

bool generate_concatenation(CallSite *call_site) {
    const Constant *given = call_site_argument(call_site, 0, CONSTANT_STRING);
    const char *types = call_site->site->descriptor + 1;
    Text recipe = {0};
    bool valid = !given || expand_recipe(call_site, given->text, &recipe);
    VECTOR_PUSH(&recipe, 0);
    Symbol join = declare_join(call_site, types, recipe.items);
    VECTOR_FREE(&recipe);
    for (uint32_t slot = 0; *types != ')'; types = descriptor_skip(types)) {
        slot = writer_emit_load(&call_site->writer, *types, slot);
        emit_printable(&call_site->writer, types);
    }
    emit_join(&call_site->writer, join);
    return valid;
}

static void add_argument(const Vm *vm, Characters *result, char type, const Slot *slot) {
    char digits[24];
    const char *text = digits;
    if (type == 'C') {
        VECTOR_PUSH(result, (uint16_t)slot->bits);
        return;
    }
    if (type == 'L') {
        characters_add_string(result, string_view(vm, slot->bits));
        text = slot->bits ? "" : "null";
    } else if (type == 'Z') {
        text = slot->bits ? "true" : "false";
    } else {
        snprintf(digits, sizeof digits, "%" PRId64,
                 type == 'J' ? (int64_t)slots_wide(slot) : (int32_t)slot->bits);
    }
    characters_add_utf8(result, text, strlen(text));
}

uint64_t generate_join(NativeCall *call) {
    const Class *class = call->method->owner;
    const char *recipe = class->constants[class->fields->constant].text;
    const char *type = call->method->descriptor + 1;
    const Slot *slot = call->arguments;
    Characters result = {0};
    // Anything longer than the heap cannot be made, so it need not be gathered.
    while ((*recipe || *type != ')') && result.count <= call->vm->options.heap + (16U << 20)) {
        bool escaped = *recipe == RECIPE_ESCAPE && recipe[1];
        size_t length = escaped ? 1 : strcspn(recipe, "\1\2");
        characters_add_utf8(&result, recipe + escaped, length);
        recipe += length + escaped;
        if (length)
            continue;
        recipe += *recipe != 0;
        if (*type != ')') {
            add_argument(call->vm, &result, *type, slot);
            slot += descriptor_slots(*type);
            type = descriptor_skip(type);
        }
    }
    Ref string = string_new(call->vm, &result, call->quiet);
    VECTOR_FREE(&result);
    return string;
}

static const Constant *component(const CallSite *call_site, uint32_t index) {
    const Constant *handle = call_site_argument(call_site, index + 2, CONSTANT_METHOD_HANDLE);
    return handle && handle->first == 1 ? &call_site->host->constants[handle->second] : NULL;
}

static void emit_component(CallSite *call_site, uint32_t slot, const Constant *field) {
    writer_emit_load(&call_site->writer, 'L', slot);
    writer_emit_member(&call_site->writer, OP_GETFIELD, call_site->host->name, field->text,
                       field->descriptor);
}

static void emit_to_string(CallSite *call_site) {
    const Class *host = call_site->host;
    Text recipe = {0}, types = {0};
    text_add_class(&recipe, host->simple_name ? host->simple_name : host->name, NAME_SIMPLE);
    text_add(&recipe, "[");
    for (uint32_t i = 0; component(call_site, i); i++) {
        text_add(&recipe, "%s%s=\1", i ? ", " : "", component(call_site, i)->text);
        text_add(&types, "%s", component(call_site, i)->descriptor);
    }
    text_add(&recipe, "]");
    text_add(&types, ")");
    Symbol join = declare_join(call_site, types.items, recipe.items);
    for (uint32_t i = 0; component(call_site, i); i++) {
        emit_component(call_site, 0, component(call_site, i));
        emit_printable(&call_site->writer, component(call_site, i)->descriptor);
    }
    emit_join(&call_site->writer, join);
    VECTOR_FREE(&recipe);
    VECTOR_FREE(&types);
}

// Calls the box class's method for a primitive, or that of Objects.
static void emit_helper(Writer *writer, const char *type, bool compares) {
    const Primitive *primitive = primitive_of(*type);
    char descriptor[64], letter[2];
    type = erased(type, letter);
    snprintf(descriptor, sizeof descriptor, "(%s%s)%c", type, compares ? type : "",
             compares && !primitive ? 'Z' : 'I');
    writer_emit_member(writer, OP_INVOKESTATIC, primitive ? primitive->box : "java/util/Objects",
                       !compares   ? "hashCode"
                       : primitive ? "compare"
                                   : "equals",
                       descriptor);
}

static void emit_hash_code(CallSite *call_site) {
    Writer *writer = &call_site->writer;
    writer_emit(writer, OP_ICONST_0);
    for (uint32_t i = 0; component(call_site, i); i++) {
        writer_emit_u16(writer, OP_SIPUSH, 31);
        writer_emit(writer, OP_IMUL);
        emit_component(call_site, 0, component(call_site, i));
        emit_helper(writer, component(call_site, i)->descriptor, false);
        writer_emit(writer, OP_IADD);
    }
    writer_emit(writer, OP_IRETURN);
}

static void emit_false_unless(Writer *writer, Opcode branch) {
    writer_emit_u16(writer, branch, 5);
    writer_emit(writer, OP_ICONST_0);
    writer_emit(writer, OP_IRETURN);
}

static void emit_equals(CallSite *call_site) {
    Writer *writer = &call_site->writer;
    writer_emit_load(writer, 'L', 1);
    writer_emit_u16(writer, OP_INSTANCEOF, writer_class_constant(writer, call_site->host->name));
    emit_false_unless(writer, OP_IFNE);
    for (uint32_t i = 0; component(call_site, i); i++) {
        const Constant *field = component(call_site, i);
        emit_component(call_site, 0, field);
        emit_component(call_site, 1, field);
        emit_helper(writer, field->descriptor, true);
        emit_false_unless(writer, primitive_of(*field->descriptor) ? OP_IFEQ : OP_IFNE);
    }
    writer_emit(writer, OP_ICONST_1);
    writer_emit(writer, OP_IRETURN);
}

bool generate_record_method(CallSite *call_site) {
    Symbol name = call_site->site->text;
    if (text_is(name, "toString"))
        emit_to_string(call_site);
    else if (text_is(name, "hashCode"))
        emit_hash_code(call_site);
    else if (text_is(name, "equals"))
        emit_equals(call_site);
    return call_site->writer.code.count > 0;
}
