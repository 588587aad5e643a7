#include "emulator/jvm/classfile/descriptor.h"

#include <stdarg.h>
#include <stdio.h>

#include "emulator/support/basics.h"
#include "emulator/support/digits.h"

enum { MAX_DIMENSIONS = 255 };
// Most ids and names never outgrow it.
enum { FIRST_TEXT_ROOM = 24 };

const Primitive primitives[PRIMITIVE_COUNT] = {
    {'Z', 1, "boolean", "java/lang/Boolean"}, {'C', 2, "char", "java/lang/Character"},
    {'F', 4, "float", "java/lang/Float"},     {'D', 8, "double", "java/lang/Double"},
    {'B', 1, "byte", "java/lang/Byte"},       {'S', 2, "short", "java/lang/Short"},
    {'I', 4, "int", "java/lang/Integer"},     {'J', 8, "long", "java/lang/Long"},
    {'V', 0, "void", "java/lang/Void"},
};

void text_add(Text *text, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    VECTOR_RESERVE(text, text->count + length + 1);
    vsnprintf(text->items + text->count, length + 1, format, again);
    text->count += length;
    va_end(again);
    va_end(arguments);
}

void text_add_bytes(Text *text, const char *bytes, size_t size) {
    VECTOR_RESERVE(text, larger(text->count + size + 1, FIRST_TEXT_ROOM));
    memcpy(text->items + text->count, bytes, size);
    text->count += size;
    text->items[text->count] = '\0';
}

void text_add_integer(Text *text, int64_t value) {
    Digits digits;
    text_add_plain(text, digits_signed(&digits, value));
}

const Primitive *primitive_of(char letter) {
    for (size_t i = 0; i < PRIMITIVE_COUNT; i++)
        if (primitives[i].letter == letter)
            return &primitives[i];
    return NULL;
}

const char *descriptor_skip(const char *type) {
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (dimensions > MAX_DIMENSIONS || *type == 'V')
        return NULL;
    if (*type != 'L')
        return primitive_of(*type) ? type + 1 : NULL;
    size_t length = strcspn(type + 1, ";[.)");
    return length && type[length + 1] == ';' ? type + length + 2 : NULL;
}

bool descriptor_is_field(const char *descriptor) {
    const char *end = descriptor_skip(descriptor);
    return end && !*end;
}

int descriptor_argument_slots(const char *descriptor) {
    if (*descriptor != '(')
        return -1;
    uint32_t slots = 0;
    const char *type = descriptor + 1;
    for (; type && *type != ')'; type = descriptor_skip(type))
        slots += descriptor_slots(*type);
    bool valid = type && slots <= 255 && (text_is(type, ")V") || descriptor_is_field(type + 1));
    return valid ? (int)slots : -1;
}

const char *descriptor_result(const char *descriptor) {
    return strchr(descriptor, ')') + 1;
}

Symbol descriptor_class_name(Metaspace *metaspace, const char *type) {
    size_t length = (size_t)(descriptor_skip(type) - type);
    return *type == 'L' ? symbol_of_bytes(metaspace, type + 1, length - 2)
                        : symbol_of_bytes(metaspace, type, length);
}

static void add_name(Text *text, const char *name, size_t length, NameStyle style) {
    const char *slash = style == NAME_SIMPLE ? memrchr(name, '/', length) : NULL;
    const char *first = slash ? slash + 1 : name;
    // A nested class goes by its own name, unless that is only a number.
    const char *dollar = memrchr(first, '$', (size_t)(name + length - first));
    if (style == NAME_SIMPLE && dollar && dollar + 1 < name + length && (uint8_t)dollar[1] > '9')
        first = dollar + 1;
    size_t start = text->count;
    text_add_bytes(text, first, (size_t)(name + length - first));
    for (size_t i = start; i < text->count; i++)
        if (text->items[i] == '/')
            text->items[i] = '.';
}

void text_add_type(Text *text, const char *type, NameStyle style) {
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (primitive_of(*type))
        text_add_plain(text, primitive_of(*type)->name);
    else
        add_name(text, type + 1, strcspn(type + 1, ";"), style);
    while (dimensions--)
        text_add_plain(text, "[]");
}

void text_add_class(Text *text, const char *class_name, NameStyle style) {
    if (*class_name == '[')
        text_add_type(text, class_name, style);
    else
        add_name(text, class_name, strlen(class_name), style);
}

void text_add_binary_name(Text *text, const char *class_name) {
    add_name(text, class_name, strlen(class_name), NAME_QUALIFIED);
}

void text_add_parameters(Text *text, const char *descriptor, NameStyle style) {
    text_add(text, "(");
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        text_add(text, "%s", type == descriptor + 1 ? "" : ", ");
        text_add_type(text, type, style);
    }
    text_add(text, ")");
}
