#include "emulator/jvm/classfile/writer.h"

#include "emulator/jvm/classfile/descriptor.h"

enum { SPARE_STACK = 6, CLASS_VERSION = 61 };

static void put_u16(Bytes *bytes, size_t value) {
    VECTOR_PUSH(bytes, (uint8_t)(value >> 8));
    VECTOR_PUSH(bytes, (uint8_t)value);
}

static void put_u32(Bytes *bytes, size_t value) {
    put_u16(bytes, value >> 16);
    put_u16(bytes, value);
}

static void put_and_free(Bytes *bytes, Bytes *part) {
    VECTOR_APPEND(bytes, part->items, part->count);
    VECTOR_FREE(part);
}

static uint16_t add_constant(Writer *writer, ConstantTag tag, size_t first) {
    VECTOR_PUSH(&writer->constants, (uint8_t)tag);
    put_u16(&writer->constants, first);
    return (uint16_t)++writer->constant_count;
}

static uint16_t add_pair(Writer *writer, ConstantTag tag, uint16_t first, uint16_t second) {
    uint16_t index = add_constant(writer, tag, first);
    put_u16(&writer->constants, second);
    return index;
}

static uint16_t add_text(Writer *writer, const char *text) {
    if (strlen(text) > UINT16_MAX || writer->constant_count > UINT16_MAX - 8)
        return 0; // The parser refuses the file.
    uint16_t index = add_constant(writer, CONSTANT_UTF8, strlen(text));
    VECTOR_APPEND(&writer->constants, text, strlen(text));
    return index;
}

uint16_t writer_class_constant(Writer *writer, const char *name) {
    return add_constant(writer, CONSTANT_CLASS, add_text(writer, name));
}

void writer_add_interface(Writer *writer, const char *name) {
    put_u16(&writer->interfaces, writer_class_constant(writer, name));
    writer->interface_count++;
}

static void put_member(Writer *writer, Bytes *bytes, uint16_t flags, const char *name,
                       const char *descriptor, const char *attribute) {
    put_u16(bytes, flags);
    put_u16(bytes, add_text(writer, name));
    put_u16(bytes, add_text(writer, descriptor));
    put_u16(bytes, attribute != NULL);
    if (attribute)
        put_u16(bytes, add_text(writer, attribute));
}

void writer_add_field(Writer *writer, uint16_t flags, const char *name, const char *descriptor,
                      const char *text) {
    put_member(writer, &writer->fields, flags, name, descriptor, text ? "ConstantValue" : NULL);
    if (text) {
        put_u32(&writer->fields, 2);
        put_u16(&writer->fields, add_constant(writer, CONSTANT_STRING, add_text(writer, text)));
    }
    writer->field_count++;
}

// No code pushes more slots than it has bytes, and a call takes at most 255.
static size_t stack_needed(const Writer *writer) {
    return SPARE_STACK + (writer->code.count < 512 ? writer->code.count : 512);
}

void writer_add_method(Writer *writer, uint16_t flags, const char *name, const char *descriptor) {
    Bytes *bytes = &writer->methods;
    writer->method_count++;
    if (!writer->code.count) {
        put_member(writer, bytes, flags | ACC_NATIVE, name, descriptor, NULL);
        return;
    }
    put_member(writer, bytes, flags, name, descriptor, "Code");
    put_u32(bytes, 12 + writer->code.count);
    put_u16(bytes, stack_needed(writer));
    put_u16(bytes, (size_t)descriptor_argument_slots(descriptor) + !(flags & ACC_STATIC));
    put_u32(bytes, writer->code.count);
    put_and_free(bytes, &writer->code);
    put_u32(bytes, 0); // No handlers and no attributes.
}

Bytes writer_finish(Writer *writer) {
    uint16_t self = writer_class_constant(writer, writer->name);
    uint16_t super = writer_class_constant(writer, "java/lang/Object");
    Bytes file = {0};
    put_u32(&file, 0xcafebabe);
    put_u32(&file, CLASS_VERSION);
    put_u16(&file, writer->constant_count + 1);
    put_and_free(&file, &writer->constants);
    put_u16(&file, ACC_FINAL | ACC_SYNTHETIC);
    put_u16(&file, self);
    put_u16(&file, super);
    put_u16(&file, writer->interface_count);
    put_and_free(&file, &writer->interfaces);
    put_u16(&file, writer->field_count);
    put_and_free(&file, &writer->fields);
    put_u16(&file, writer->method_count);
    put_and_free(&file, &writer->methods);
    put_u16(&file, 0);
    VECTOR_FREE(&writer->code);
    return file;
}

void writer_emit(Writer *writer, Opcode opcode) {
    VECTOR_PUSH(&writer->code, (uint8_t)opcode);
}

void writer_emit_u16(Writer *writer, Opcode opcode, uint16_t operand) {
    writer_emit(writer, opcode);
    put_u16(&writer->code, operand);
}

uint32_t writer_emit_load(Writer *writer, char type, uint32_t slot) {
    writer_emit(writer, opcode_for_type(OP_ILOAD, type));
    VECTOR_PUSH(&writer->code, (uint8_t)slot);
    return slot + descriptor_slots(type);
}

void writer_emit_member(Writer *writer, Opcode opcode, const char *owner, const char *name,
                        const char *descriptor) {
    ConstantTag tag = opcode <= OP_PUTFIELD          ? CONSTANT_FIELD
                      : opcode == OP_INVOKEINTERFACE ? CONSTANT_INTERFACE_METHOD
                                                     : CONSTANT_METHOD;
    uint16_t class_index = writer_class_constant(writer, owner);
    uint16_t name_index = add_text(writer, name);
    uint16_t type_index = add_text(writer, descriptor);
    uint16_t member = add_pair(writer, CONSTANT_NAME_AND_TYPE, name_index, type_index);
    writer_emit_u16(writer, opcode, add_pair(writer, tag, class_index, member));
    if (opcode == OP_INVOKEINTERFACE)
        put_u16(&writer->code, (size_t)(descriptor_argument_slots(descriptor) + 1) << 8);
}
