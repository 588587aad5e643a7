#include "emulator/inspect/containers/contents.h"

#include <assert.h>

#include "emulator/inspect/containers/in_use.h"
#include "emulator/inspect/containers/walks.h"

enum { STRING_BUFFER_SIZE = 16, DEQUE_BLOCK_SIZE = 512 };

uint64_t contents_word(const Contents *contents, size_t index) {
    Object word = object_child(&contents->object, index);
    return object_word(&word);
}

// A program with an allocator of its own has storage outside all blocks.
ContentsState contents_check_storage(Inspection *inspection, GuestAddress address, uint64_t size) {
    const Block *block = blocks_find(inspection->subject.blocks, address);
    if (block && block->is_freed)
        return CONTENTS_UNBUILT;
    if (block)
        return size <= block->usable - (address - block->data) ? CONTENTS_SOUND : CONTENTS_DAMAGED;
    const Mapping *mapping = process_mapping_at(inspection->process, address);
    bool is_readable = mapping && mapping->protection & PROTECT_READ;
    if (is_readable && size > mapping->end - address) {
        // An array may run from the data segment on into the zeroed one after it.
        mapping = process_mapping_at(inspection->process, mapping->end);
        is_readable =
            mapping && mapping->protection & PROTECT_READ && size <= mapping->end - address;
    }
    return is_readable ? CONTENTS_SOUND : CONTENTS_DAMAGED;
}

static ContentsState check_elements(Inspection *inspection, GuestAddress address, uint64_t count,
                                    const Type *element) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(count, element->size, &size))
        return CONTENTS_DAMAGED;
    return size ? contents_check_storage(inspection, address, size) : CONTENTS_SOUND;
}

static ContentsState read_string(Inspection *inspection, Contents *contents) {
    const Type *character = contents->shape->element;
    Object buffer = object_child(&contents->object, 2);
    contents->first = contents_word(contents, 0);
    contents->size = contents_word(contents, 1);
    bool is_local = !buffer.place && contents->first == buffer.address;
    buffer.size = inspection->info->word_size;
    contents->capacity = is_local ? STRING_BUFFER_SIZE / character->size - 1 : object_word(&buffer);
    if (contents->size > contents->capacity || contents->capacity == UINT64_MAX)
        return CONTENTS_DAMAGED;
    return is_local
               ? CONTENTS_SOUND
               : check_elements(inspection, contents->first, contents->capacity + 1, character);
}

static ContentsState read_span(Inspection *inspection, Contents *contents) {
    const Shape *shape = contents->shape;
    contents->first = contents_word(contents, 0);
    contents->size = shape->members.count > 1 ? contents_word(contents, 1) : shape->length;
    contents->capacity = contents->size;
    return check_elements(inspection, contents->first, contents->size, shape->element);
}

static ContentsState read_vector(Inspection *inspection, Contents *contents) {
    GuestAddress begin = contents->first = contents_word(contents, 0);
    uint64_t used = contents_word(contents, 1) - begin;
    uint64_t room = contents_word(contents, 2) - begin;
    uint64_t unit = contents->shape->element->size;
    if (used > room || used % unit || room % unit)
        return CONTENTS_DAMAGED;
    contents->size = used / unit;
    contents->capacity = room / unit;
    if (contents->shape->form == FORM_BIT_VECTOR) {
        contents->size = 8 * used + contents_word(contents, 3);
        contents->capacity = 8 * room;
    }
    if (contents->size > contents->capacity)
        return CONTENTS_DAMAGED;
    return room ? contents_check_storage(inspection, begin, room) : CONTENTS_SOUND;
}

static ContentsState read_choice(Contents *contents) {
    size_t last = contents->shape->members.count - 1;
    uint64_t word = contents_word(contents, last);
    if (contents->shape->form == FORM_OPTIONAL) {
        contents->size = word;
        return word <= 1 ? CONTENTS_SOUND : CONTENTS_DAMAGED;
    }
    contents->size = word < last;
    contents->skipped = word;
    // An exception in an assignment leaves a variant without a value, and its index at -1.
    bool is_valueless = word == UINT8_MAX || word == UINT16_MAX;
    return word < last || is_valueless ? CONTENTS_SOUND : CONTENTS_DAMAGED;
}

// The pointer of a weak_ptr may well dangle, but never that to its control block.
static ContentsState read_shared_pointer(Inspection *inspection, const Contents *contents) {
    Object control = object_child(&contents->object, 1);
    const Type *counts = object_pointee(&control);
    if (!counts || !object_word(&control))
        return CONTENTS_SOUND;
    return contents_check_storage(inspection, object_word(&control), counts->size);
}

static ContentsState read(Inspection *inspection, Contents *contents) {
    const Shape *shape = contents->shape;
    switch (shape->form) {
    case FORM_STRING: return read_string(inspection, contents);
    case FORM_STRING_VIEW:
    case FORM_SPAN:
    case FORM_VALARRAY: return read_span(inspection, contents);
    case FORM_VECTOR:
    case FORM_BIT_VECTOR: return read_vector(inspection, contents);
    case FORM_DEQUE:
    case FORM_LIST:
    case FORM_FORWARD_LIST:
    case FORM_TREE:
    case FORM_HASH_TABLE: return walks_read(inspection, contents);
    case FORM_OPTIONAL:
    case FORM_VARIANT: return read_choice(contents);
    case FORM_SHARED_POINTER: return read_shared_pointer(inspection, contents);
    case FORM_TUPLE: contents->size = shape->members.count; return CONTENTS_SOUND;
    default: contents->size = shape->length; return CONTENTS_SOUND;
    }
}

// How many of the first words every constructor sets.
static size_t words_always_set(const Shape *shape) {
    switch (shape->form) {
    case FORM_STRING: return 2;
    case FORM_HASH_TABLE: return 4;
    case FORM_ITERATOR: return 1;
    default:
        return form_is_inline(shape->form) || shape->form == FORM_OPAQUE ? 0 : shape->members.count;
    }
}

static bool has_unset_word(const Inspection *inspection, const Contents *contents) {
    const Object *object = &contents->object;
    Form form = contents->shape->form;
    if (form == FORM_OPTIONAL || form == FORM_VARIANT) {
        Object choice = object_child(object, contents->shape->members.count - 1);
        return inspection_is_unset(inspection, &choice);
    }
    for (size_t i = words_always_set(contents->shape); i-- > 0;) {
        Object word = object_child(object, i);
        if (!object_is_aggregate(&word) && inspection_is_unset(inspection, &word))
            return true;
    }
    return false;
}

// A destructor leaves its pointers behind, and their blocks may be in use again.
static bool has_stale_word(const Inspection *inspection, const Contents *contents) {
    Form form = contents->shape->form;
    bool owns = form == FORM_STRING || (form >= FORM_VALARRAY && form <= FORM_HASH_TABLE);
    if (!owns && form != FORM_SHARED_POINTER && form != FORM_STRING_VIEW && form != FORM_SPAN)
        return false;
    Object word = object_child(&contents->object, form == FORM_SHARED_POINTER);
    PointerOrigin origin;
    return inspection->subject.findings && !word.place && object_word(&word) &&
           findings_pointer_origin(inspection->subject.findings, word.address, &origin) &&
           origin.stale != STALE_NO;
}

// As a static object is until its constructor runs.
static bool is_all_zeros(const Contents *contents) {
    for (size_t i = words_always_set(contents->shape); i-- > 0;)
        if (contents_word(contents, i))
            return false;
    return words_always_set(contents->shape) > 0;
}

static ContentsState state_of(Inspection *inspection, Contents *contents) {
    if (has_unset_word(inspection, contents))
        return CONTENTS_UNBUILT;
    ContentsState state =
        has_stale_word(inspection, contents) ? CONTENTS_UNBUILT : read(inspection, contents);
    // A view outlives what it looks at.
    Form form = contents->shape->form;
    if (state == CONTENTS_UNBUILT && (form == FORM_STRING_VIEW || form == FORM_SPAN))
        return CONTENTS_DAMAGED;
    bool is_excused =
        state == CONTENTS_DAMAGED &&
        (is_all_zeros(contents) || in_use_is_half_built(inspection, contents->object.address));
    return is_excused ? CONTENTS_UNBUILT : state;
}

Contents contents_of(Inspection *inspection, const Object *object) {
    Contents contents = {*object, shape_of(object->type), .count = UINT64_MAX};
    assert(contents.shape && form_is_container(contents.shape->form));
    contents.state = state_of(inspection, &contents);
    if (contents.state != CONTENTS_SOUND)
        return (Contents){*object, contents.shape, .state = contents.state};
    if (contents.count == UINT64_MAX)
        contents.count = contents.size;
    return contents;
}

uint64_t contents_block_length(const Contents *contents) {
    uint64_t size = contents->shape->element->size;
    return size < DEQUE_BLOCK_SIZE ? DEQUE_BLOCK_SIZE / size : 1;
}

GuestAddress contents_end_node(const Contents *contents) {
    Form form = contents->shape->form;
    if (contents->object.place || (form != FORM_LIST && form != FORM_TREE))
        return 0;
    // A tree's begins with a colour, in the word before its root.
    Object first = object_child(&contents->object, 0);
    return first.address - (form == FORM_TREE ? first.size : 0);
}

static Object held_at(const Contents *contents, const Type *type, GuestAddress address) {
    Object held = object_at(contents->object.engine, type, address);
    held.depth = contents->object.depth + 1;
    return held;
}

static Object bit_at(const Contents *contents, uint64_t index) {
    bool is_inline = contents->shape->form == FORM_BITSET;
    GuestAddress first = is_inline ? contents->object.address : contents->first;
    Object bit = held_at(contents, contents->shape->element, first + index / 8);
    bit.place = is_inline ? contents->object.place : NULL;
    bit.bit_offset = index % 8;
    bit.bit_size = 1;
    return bit;
}

Object contents_element(const Contents *contents, uint64_t index) {
    assert(index < contents->count);
    const Shape *shape = contents->shape;
    const Type *element = shape->element;
    if (shape->node)
        return held_at(contents, element,
                       contents->pieces[index] + shape_of(shape->node)->element_offset);
    switch (shape->form) {
    case FORM_BITSET:
    case FORM_BIT_VECTOR: return bit_at(contents, index);
    case FORM_TUPLE:
    case FORM_OPTIONAL: return object_child(&contents->object, index);
    case FORM_VARIANT: return object_child(&contents->object, contents->skipped);
    case FORM_ARRAY: {
        Object elements = object_child(&contents->object, 0);
        return object_child(&elements, index);
    }
    case FORM_DEQUE: {
        uint64_t slot = contents->skipped + index;
        uint64_t length = contents_block_length(contents);
        return held_at(contents, element,
                       contents->pieces[slot / length] + slot % length * element->size);
    }
    default: return held_at(contents, element, contents->first + index * element->size);
    }
}

Object contents_key(const Contents *contents, uint64_t index) {
    assert(index < contents->count && contents->shape->key);
    return held_at(contents, contents->shape->key,
                   contents->pieces[index] + shape_of(contents->shape->node)->key_offset);
}
