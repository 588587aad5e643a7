#include "emulator/inspect/values/brief.h"

#include "emulator/inspect/values/library_types.h"
#include "emulator/inspect/values/scalar.h"

// About what a row of the picture can show.
enum { BRIEF_LENGTH = 60 };

static void add_scalar(Text *text, const Object *object) {
    uint8_t bytes[SCALAR_MAX_SIZE] = {0};
    if (object->size > sizeof bytes || !object_read(object, bytes, object->size)) {
        text_add(text, object->place ? "<optimized out>" : "<unreadable>");
        return;
    }
    if (object->bit_size)
        scalar_extract_bits(object->type, object->bit_offset, object->bit_size, bytes);
    scalar_format(text, object->type, bytes);
}

// Reads from `first` up to a NUL, `room` bytes or unreadable memory.
static bool add_characters(Text *text, Object first, uint64_t room) {
    uint8_t bytes[STRING_MAX_SHOWN + 1] = {0};
    size_t length = 0;
    for (; length < sizeof bytes && length < room; length++, first.address++) {
        bool readable = object_read(&first, &bytes[length], 1);
        if (!readable && !length)
            return false;
        if (!readable || !bytes[length])
            break;
    }
    text_add_quoted(text, bytes, length > STRING_MAX_SHOWN ? STRING_MAX_SHOWN : length);
    if (length > STRING_MAX_SHOWN)
        text_add(text, "...");
    return true;
}

static bool add_pointed_characters(Text *text, const Object *pointer, uint64_t room) {
    const Type *pointee = object_pointee(pointer);
    return pointee && scalar_is_character(pointee) &&
           add_characters(text, object_at(pointer->engine, pointee, object_word(pointer)), room);
}

bool brief_add_string(Text *text, const Object *object) {
    const Type *type = type_strip(object->type);
    if (type->kind == TYPE_ARRAY)
        return scalar_is_character(type->target) && object->size &&
               add_characters(text, *object, object->size);
    if (library_type_kind(type) != LIBRARY_STRING)
        return type->kind == TYPE_POINTER && add_pointed_characters(text, object, UINT64_MAX);
    Object data = object_child(object, 0);
    Object size = object_child(object, 1);
    return add_pointed_characters(text, &data, object_word(&size));
}

bool brief_add_character(Text *text, const Object *object) {
    uint32_t code = 0;
    return !object->bit_size && object->size <= sizeof code &&
           object_read(object, &code, object->size) &&
           scalar_format_character(text, object->type, code);
}

static void add_object(Text *text, const Object *object, size_t end);

static void add_list(Text *text, const Object *object, size_t end) {
    uint64_t count = object_child_count(object);
    text_add(text, "{");
    for (uint64_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "");
        if (text->length >= end) {
            text_add(text, "...");
            break;
        }
        Object child = object_child(object, i);
        if (child.name && *child.name)
            text_format(text, "%s = ", child.name);
        add_object(text, &child, end);
    }
    text_add(text, "}");
}

static bool add_vector(Text *text, const Object *vector, size_t end) {
    Object begin = object_child(vector, 0);
    Object past = object_child(vector, 1);
    const Type *element = object_pointee(&begin);
    if (!element || object_word(&past) < object_word(&begin))
        return false;
    Type array = {.kind = TYPE_ARRAY, .target = element};
    array.size = object_word(&past) - object_word(&begin);
    Object elements = object_at(vector->engine, &array, object_word(&begin));
    add_list(text, &elements, end);
    return true;
}

// Only plain char reads as text here: signed and unsigned char mostly hold small numbers.
static bool is_text(const Type *type) {
    type = type_strip(type);
    if (type->kind != TYPE_ARRAY)
        return library_type_kind(type) == LIBRARY_STRING;
    const char *name = type_strip(type->target)->name;
    return name && strcmp(name, "char") == 0;
}

static void add_object(Text *text, const Object *object, size_t end) {
    bool is_gone = object->place && object->place->kind == PLACE_OPTIMISED_OUT;
    if (is_gone || !object_is_aggregate(object)) {
        add_scalar(text, object);
        return;
    }
    if (is_text(object->type) && brief_add_string(text, object))
        return;
    if (library_type_kind(object->type) != LIBRARY_VECTOR || !add_vector(text, object, end))
        add_list(text, object, end);
}

void brief_add(Text *text, const Object *object) {
    add_object(text, object, text->length + BRIEF_LENGTH);
}
