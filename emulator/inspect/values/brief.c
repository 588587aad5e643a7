#include "emulator/inspect/values/brief.h"

#include "emulator/inspect/containers/contents.h"
#include "emulator/inspect/containers/opaque.h"
#include "emulator/inspect/values/scalar.h"
#include "emulator/support/basics.h"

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

static size_t encode_utf8(uint8_t bytes[4], uint32_t code) {
    if (code < 0x80) {
        *bytes = (uint8_t)code;
        return 1;
    }
    size_t length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (uint8_t)(0x80 | (code & 0x3f));
    *bytes = (uint8_t)(0xf00 >> length | code);
    return length;
}

// Unlike C's, such a string may hold NULs, and its characters may be wide.
static bool add_library_string(Inspection *inspection, Text *text, const Object *object) {
    Contents contents = contents_of(inspection, object);
    if (contents.state != CONTENTS_SOUND)
        return false;
    uint8_t bytes[STRING_MAX_SHOWN + 4];
    size_t length = 0;
    uint64_t index = 0;
    if (contents.shape->element->size == 1) {
        index = length = (size_t)smaller(contents.size, STRING_MAX_SHOWN);
        if (length && engine_read(inspection->engine, contents.first, bytes, length) != ACCESS_OK)
            return false;
    }
    for (; index < contents.size && length < STRING_MAX_SHOWN; index++) {
        Object character = contents_element(&contents, index);
        length += encode_utf8(bytes + length, (uint32_t)object_word(&character));
    }
    text_add_quoted(text, bytes, length);
    text_add(text, index < contents.size ? "..." : "");
    return true;
}

static bool is_library_string(const Type *type) {
    return shape_form(type) == FORM_STRING || shape_form(type) == FORM_STRING_VIEW;
}

bool brief_add_string(Inspection *inspection, Text *text, const Object *object) {
    const Type *type = type_strip(object->type);
    if (type->kind == TYPE_ARRAY)
        return scalar_is_character(type->target) && object->size &&
               add_characters(text, *object, object->size);
    if (is_library_string(type))
        return add_library_string(inspection, text, object);
    return type->kind == TYPE_POINTER && add_pointed_characters(text, object, UINT64_MAX);
}

bool brief_add_character(Text *text, const Object *object) {
    uint32_t code = 0;
    return !object->bit_size && object->size <= sizeof code &&
           object_read(object, &code, object->size) &&
           scalar_format_character(text, object->type, code);
}

typedef struct {
    Inspection *inspection;
    Text *text;
    size_t end;
} Brief;

static void add_object(const Brief *brief, const Object *object);

// Returns false, having said that more follows, if there is no room for another item.
static bool begin_item(const Brief *brief, bool is_first) {
    text_add(brief->text, is_first ? "" : ", ");
    bool has_room = brief->text->length < brief->end;
    text_add(brief->text, has_room ? "" : "...");
    return has_room;
}

static void add_named(const Brief *brief, const Object *part) {
    if (part->name && *part->name && *part->name != '[') {
        text_add(brief->text, part->name);
        text_add(brief->text, " = ");
    }
    add_object(brief, part);
}

static void add_list(const Brief *brief, const Object *object) {
    uint64_t count = object_child_count(object);
    bool is_first = true;
    text_add(brief->text, "{");
    for (uint64_t i = 0; i < count; i++) {
        Object child = object_child(object, i);
        if (child.role == OBJECT_MACHINE)
            continue;
        if (!begin_item(brief, is_first))
            break;
        add_named(brief, &child);
        is_first = false;
    }
    text_add(brief->text, "}");
}

static bool add_elements(const Brief *brief, const Object *container) {
    Contents contents = contents_of(brief->inspection, container);
    if (contents.state != CONTENTS_SOUND)
        return false;
    text_add(brief->text, "{");
    for (uint64_t i = 0; i < contents.count && begin_item(brief, i == 0); i++) {
        Object element = contents_element(&contents, i);
        if (contents.shape->key) {
            Object key = contents_key(&contents, i);
            text_add(brief->text, "[");
            add_object(brief, &key);
            text_add(brief->text, "] = ");
        }
        (contents.shape->form == FORM_TUPLE ? add_named : add_object)(brief, &element);
    }
    text_add(brief->text, "}");
    return true;
}

// Only plain char reads as text here: signed and unsigned char mostly hold small numbers.
static bool is_text(const Type *type) {
    type = type_strip(type);
    if (type->kind != TYPE_ARRAY)
        return is_library_string(type);
    const char *name = type_strip(type->target)->name;
    return name && strcmp(name, "char") == 0;
}

static void add_object(const Brief *brief, const Object *object) {
    bool is_gone = object->place && object->place->kind == PLACE_OPTIMISED_OUT;
    if (is_gone || !object_is_aggregate(object)) {
        add_scalar(brief->text, object);
        return;
    }
    Form form = shape_form(object->type);
    bool is_added = false;
    if (is_text(object->type))
        is_added = brief_add_string(brief->inspection, brief->text, object);
    else if (form == FORM_OPAQUE)
        is_added = opaque_add_line(brief->inspection, brief->text, object);
    else if (form_is_container(form) && form < FORM_POINTER)
        is_added = add_elements(brief, object);
    if (!is_added && form == FORM_OPAQUE)
        text_add(brief->text, "{...}");
    else if (!is_added)
        add_list(brief, object);
}

void brief_add(Inspection *inspection, Text *text, const Object *object) {
    add_object(&(Brief){inspection, text, text->length + BRIEF_LENGTH}, object);
}
