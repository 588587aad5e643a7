#include "emulator/jvm/classfile/descriptor.h"
#include "emulator/jvm/classfile/reader.h"

static const char *const bad_reference = "a constant refers to another of the wrong kind";

static bool is_modified_utf8(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size;) {
        uint8_t first = bytes[i++];
        if (first == 0 || first >= 0xf0 || (first & 0xc0) == 0x80)
            return false;
        for (int more = (first >= 0xe0) + (first >= 0xc0); more; more--)
            if (i == size || (bytes[i++] & 0xc0) != 0x80)
                return false;
    }
    return true;
}

static void read_utf8(Reader *reader, Constant *constant) {
    uint16_t size = reader_u16(reader);
    const uint8_t *bytes = reader_bytes(reader, size);
    if (!bytes)
        return;
    reader_require(reader, is_modified_utf8(bytes, size), "a string in it is badly encoded");
    constant->text = symbol_of_bytes(reader->metaspace, (const char *)bytes, size);
}

static void read_constant(Reader *reader, Constant *constant) {
    switch (constant->tag = reader_u8(reader)) {
    case CONSTANT_UTF8: read_utf8(reader, constant); break;
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: constant->bits = reader_u32(reader); break;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        constant->bits = (uint64_t)reader_u32(reader) << 32;
        constant->bits |= reader_u32(reader);
        break;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: constant->first = reader_u16(reader); break;
    case CONSTANT_METHOD_HANDLE:
        constant->first = reader_u8(reader);
        constant->second = reader_u16(reader);
        break;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = reader_u16(reader);
        constant->second = reader_u16(reader);
        break;
    default: reader_require(reader, false, "it holds a constant of an unknown kind");
    }
}

Symbol reader_text(Reader *reader, uint32_t index, ConstantTag tag) {
    reader_require(reader, constant_tag(reader->class, index) == tag, bad_reference);
    return reader->error ? symbol_of(reader->metaspace, "") : reader->class->constants[index].text;
}

static bool is_class_name(Symbol name) {
    return *name == '[' ? descriptor_is_field(name) : *name && !strpbrk(name, ";[.)");
}

// Entries that refer to UTF-8 entries only.
static void link_simple(Reader *reader, Constant *constant) {
    uint8_t tag = constant->tag;
    if (tag != CONSTANT_CLASS && tag != CONSTANT_STRING && tag != CONSTANT_METHOD_TYPE &&
        tag != CONSTANT_NAME_AND_TYPE)
        return;
    constant->text = reader_text(reader, constant->first, CONSTANT_UTF8);
    if (tag == CONSTANT_NAME_AND_TYPE)
        constant->descriptor = reader_text(reader, constant->second, CONSTANT_UTF8);
    if (tag == CONSTANT_CLASS)
        reader_require(reader, is_class_name(constant->text), "a class name is not valid");
    if (tag == CONSTANT_METHOD_TYPE)
        reader_require(reader, descriptor_argument_slots(constant->text) >= 0,
                       "a type descriptor is not valid");
}

static void link_member(Reader *reader, Constant *constant, bool is_field) {
    constant->text = reader_text(reader, constant->second, CONSTANT_NAME_AND_TYPE);
    if (reader->error)
        return;
    Symbol descriptor = reader->class->constants[constant->second].descriptor;
    constant->descriptor = descriptor;
    reader_require(reader,
                   is_field ? descriptor_is_field(descriptor)
                            : descriptor_argument_slots(descriptor) >= 0,
                   "a type descriptor is not valid");
}

static void check_handle(Reader *reader, const Constant *handle) {
    uint8_t tag = constant_tag(reader->class, handle->second);
    bool matches = handle->first <= 4 ? tag == CONSTANT_FIELD
                                      : tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
    reader_require(reader, handle->first >= 1 && handle->first <= 9 && matches, bad_reference);
}

static void link_compound(Reader *reader, Constant *constant) {
    switch (constant->tag) {
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        reader_text(reader, constant->first, CONSTANT_CLASS);
        link_member(reader, constant, constant->tag == CONSTANT_FIELD);
        break;
    case CONSTANT_DYNAMIC: link_member(reader, constant, true); break;
    case CONSTANT_INVOKE_DYNAMIC: link_member(reader, constant, false); break;
    case CONSTANT_METHOD_HANDLE: check_handle(reader, constant); break;
    default: break;
    }
}

void reader_constant_pool(Reader *reader) {
    Class *class = reader->class;
    uint32_t count = class->constant_count = reader_count(reader, 1);
    class->constants = metaspace_allocate(reader->metaspace, count, sizeof(Constant));
    for (uint32_t i = 1; i < count && !reader->error; i++) {
        read_constant(reader, &class->constants[i]);
        i += class->constants[i].tag == CONSTANT_LONG || class->constants[i].tag == CONSTANT_DOUBLE;
    }
    for (uint32_t i = 1; i < count && !reader->error; i++)
        link_simple(reader, &class->constants[i]);
    for (uint32_t i = 1; i < count && !reader->error; i++)
        link_compound(reader, &class->constants[i]);
}
