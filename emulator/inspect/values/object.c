#include "emulator/inspect/values/object.h"

#include <inttypes.h>

#include "emulator/inspect/values/library_types.h"

Object object_at(Engine *engine, const Type *type, GuestAddress address) {
    return (Object){.engine = engine, .type = type, .address = address, .size = type->size};
}

Object object_in_place(Engine *engine, const Type *type, const Place *place) {
    if (place->kind == PLACE_MEMORY)
        return object_at(engine, type, place->address);
    return (Object){.engine = engine, .type = type, .place = place, .size = type->size};
}

static bool is_flexible(const Type *type) {
    type = type_strip(type);
    if (type->kind == TYPE_STRUCT && type->members.count)
        return is_flexible(VECTOR_LAST(&type->members).type);
    return type->kind == TYPE_ARRAY && (type->length_kind != LENGTH_CONSTANT || !type->length);
}

Object object_with_limit(Object object, GuestAddress limit) {
    if (is_flexible(object.type) && limit > object.address + object.size) {
        object.limit = limit;
        object.size = limit - object.address;
    }
    return object;
}

bool object_is_aggregate(const Object *object) {
    TypeKind kind = type_strip(object->type)->kind;
    return kind == TYPE_ARRAY || kind == TYPE_STRUCT || kind == TYPE_UNION;
}

bool object_contains(const Object *object, GuestAddress address) {
    return !object->place && address - object->address < object->size;
}

uint64_t object_child_count(const Object *object) {
    const Type *type = type_strip(object->type);
    if (type->kind == TYPE_ARRAY)
        return type->target->size ? object->size / type->target->size : 0;
    size_t count = library_type_member_count(type);
    return count ? count : type->members.count;
}

// The vtable of the object at hand says where its virtual base lies.
static uint64_t virtual_base_offset(const Object *object, const Member *member) {
    uint64_t word = engine_mode(object->engine) == MODE_64 ? 8 : 4;
    Object slot = *object;
    slot.size = word;
    slot.address = object_word(&slot) - member->offset;
    slot.place = NULL;
    return object_word(&slot);
}

static Object member_of(const Object *object, const Member *member) {
    Object child = *object;
    child.type = member->type;
    child.name = member->name;
    child.address += member->is_virtual ? virtual_base_offset(object, member) : member->offset;
    child.bit_offset = member->bit_offset;
    child.bit_size = member->bit_size;
    child.size =
        member->bit_size ? (member->bit_offset + member->bit_size + 7) / 8 : member->type->size;
    child.limit = 0;
    return object_with_limit(child, object->limit);
}

Object object_child(const Object *object, uint64_t index) {
    const Type *type = type_strip(object->type);
    if (type->kind != TYPE_ARRAY) {
        Member member = library_type_member_count(type) ? library_type_member(type, index)
                                                        : type->members.items[index];
        return member_of(object, &member);
    }
    Object element = object_at(object->engine, type->target, 0);
    element.place = object->place;
    element.address = object->address + index * element.size;
    return element;
}

void object_add_path(Text *text, const Object *child, uint64_t index) {
    if (!child->name)
        text_format(text, "[%" PRIu64 "]", index);
    else if (*child->name)
        text_format(text, ".%s", child->name);
}

bool object_read(const Object *object, void *bytes, size_t size) {
    const Place *place = object->place;
    if (!place)
        return engine_read(object->engine, object->address, bytes, size) == ACCESS_OK;
    if (place->kind == PLACE_OPTIMISED_OUT || object->address >= PLACE_MAX_BYTES ||
        size > PLACE_MAX_BYTES - object->address)
        return false;
    for (size_t i = 0; i < size; i++)
        if (place->missing >> (object->address + i) & 1)
            return false;
    memcpy(bytes, place->bytes + object->address, size);
    return true;
}

uint64_t object_word(const Object *object) {
    uint64_t word = 0;
    return object->size <= sizeof word && object_read(object, &word, object->size) ? word : 0;
}

const Type *object_pointee(const Object *object) {
    const Type *type = type_strip(object->type);
    bool points = type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ||
                  type->kind == TYPE_RVALUE_REFERENCE;
    return points ? type->target : NULL;
}
