#include "emulator/inspect/containers/container_json.h"

#include <inttypes.h>
#include <stdio.h>

#include "emulator/inspect/block_types.h"
#include "emulator/inspect/containers/block_classes.h"
#include "emulator/inspect/containers/in_use.h"
#include "emulator/inspect/containers/iterators.h"
#include "emulator/inspect/containers/opaque.h"
#include "emulator/inspect/containers/spots.h"
#include "emulator/inspect/folding.h"
#include "emulator/inspect/targets.h"
#include "emulator/inspect/values/brief.h"
#include "emulator/support/basics.h"
#include "emulator/support/digits.h"

enum {
    // Deeper elements are left out, so that their ids stay whole.
    ELEMENT_MAX_DEPTH = 64,
    // Of a longer deque only so many can be listed, as of a longer list.
    SCATTERED_MAX_LENGTH = 1 << 16,
    // More blocks than anyone would look through.
    OPENED_MAX_PIECES = 256,
};

static const char *kind_of(const Shape *shape) {
    switch (shape->form) {
    case FORM_STRING:
    case FORM_STRING_VIEW: return "string";
    case FORM_TREE:
    case FORM_HASH_TABLE: return shape->is_set ? "set" : "map";
    case FORM_TUPLE: return "tuple";
    case FORM_OPTIONAL:
    case FORM_VARIANT: return "optional";
    case FORM_POINTER:
    case FORM_SHARED_POINTER: return "pointer";
    case FORM_ITERATOR:
    case FORM_BIT_ITERATOR:
    case FORM_BIT_REFERENCE: return "iterator";
    case FORM_OPAQUE: return "opaque";
    default: return "sequence";
    }
}

static cJSON *element_json(const ElementWriter *writer, const Contents *contents, uint64_t index) {
    Object element = contents_element(contents, index);
    Digits digits;
    const char *name = element.name ? element.name : digits_index(&digits, index);
    size_t id_length = writer->id->length;
    spot_add_element_id(writer->inspection, writer->id, contents, index);
    cJSON *json = writer->write(writer->context, &element, name);
    if (contents->shape->key) {
        Object key = contents_key(contents, index);
        text_add(writer->id, SPOT_KEY_ID);
        cJSON_AddItemToObject(json, "key", writer->write(writer->context, &key, "key"));
    }
    text_cut(writer->id, id_length);
    return json;
}

// A node is folded as a whole, so that a pointer to any part of it counts.
static Folding plan_scattered(const ElementWriter *writer, const Contents *contents) {
    const Type *node = contents->shape->node;
    uint64_t length = smaller(contents->count, SCATTERED_MAX_LENGTH);
    Object *pieces = memory_resize(NULL, (size_t)length, sizeof *pieces);
    for (uint64_t i = 0; i < length; i++)
        pieces[i] = node ? object_at(contents->object.engine, node, contents->pieces[i])
                         : contents_element(contents, i);
    Sequence sequence = {writer->id->chars, length, .scattered = pieces};
    Folding folding = folding_plan(writer->inspection, &sequence, *writer->room);
    free(pieces);
    return folding;
}

static Folding plan(const ElementWriter *writer, const Contents *contents) {
    if (contents->pieces || contents->shape->form == FORM_TUPLE)
        return plan_scattered(writer, contents);
    Sequence sequence = {writer->id->chars, contents->count, contents_element(contents, 0), NULL};
    return folding_plan(writer->inspection, &sequence, *writer->room);
}

// 0 for a container that keeps no elements outside itself.
static GuestAddress storage_start(const Contents *contents) {
    Form form = contents->shape->form;
    if (!contents->count || form >= FORM_POINTER || form_is_inline(form))
        return 0;
    return contents->pieces ? contents->pieces[0] : contents->first;
}

// Listing it would never end, and would leave no room for the rest of the snapshot.
static bool holds_itself(const Inspection *inspection, const Contents *contents) {
    GuestAddress start = storage_start(contents);
    for (size_t i = 0; start && i < inspection->listing.count; i++)
        if (inspection->listing.items[i] == start)
            return true;
    return false;
}

static void add_elements(const ElementWriter *writer, cJSON *json, const Contents *contents) {
    cJSON *elements = cJSON_AddArrayToObject(json, "elements");
    if (!contents->count || contents->object.depth >= ELEMENT_MAX_DEPTH ||
        writer->inspection->values_made >= SNAPSHOT_HARD_LIMIT)
        return;
    size_t room = *writer->room;
    Folding folding = plan(writer, contents);
    *writer->room = folding.room_each;
    VECTOR_PUSH(&writer->inspection->listing, storage_start(contents));
    for (size_t i = 0; i < folding.entries.count; i++) {
        cJSON *element = element_json(writer, contents, folding.entries.items[i].index);
        folding_mark(element, folding.entries.items[i]);
        cJSON_AddItemToArray(elements, element);
    }
    writer->inspection->listing.count--;
    *writer->room = room;
    VECTOR_FREE(&folding.entries);
}

static void add_size(cJSON *json, const Contents *contents) {
    Form form = contents->shape->form;
    if (contents->size != UINT64_MAX)
        json_add_integer(json, "size", (int64_t)contents->size);
    bool can_reserve = form == FORM_STRING || form == FORM_VECTOR || form == FORM_BIT_VECTOR;
    if (can_reserve && !contents->shape->is_adapter)
        json_add_integer(json, "capacity", (int64_t)contents->capacity);
}

// `control` is a whole control block, or its start.
static uint64_t use_count(const Object *control) {
    if (shape_form(control->type) != FORM_CONTROL)
        return 0;
    Object count = object_child(control, 1);
    return object_word(&count);
}

static void add_pointer(Inspection *inspection, cJSON *json, const Contents *contents) {
    Object pointer = object_child(&contents->object, 0);
    bool is_expired = false;
    if (contents->shape->form == FORM_SHARED_POINTER && contents_word(contents, 1)) {
        Object link = object_child(&contents->object, 1);
        const Type *type = object_pointee(&link) ? object_pointee(&link) : link.type;
        Object control = object_at(inspection->engine, type, object_word(&link));
        uint64_t owners = use_count(&control);
        char text[32];
        snprintf(text, sizeof text, "%" PRIu64 " owner%s", owners, owners == 1 ? "" : "s");
        is_expired = !owners;
        json_add_string(json, "text", is_expired ? "expired" : text);
    }
    if (object_word(&pointer) && !is_expired)
        cJSON_AddItemToObject(json, "target", target_of_pointer(inspection, &pointer));
}

// Returns false if the object turns out not to be constructed.
static bool add_line(Inspection *inspection, cJSON *json, const Object *object) {
    Text text;
    text_cut(&text, 0);
    bool is_built = shape_form(object->type) == FORM_OPAQUE
                        ? opaque_add_line(inspection, &text, object)
                        : brief_add_string(inspection, &text, object);
    if (is_built)
        json_add_string(json, "text", text.chars);
    return is_built;
}

static bool add_contents(const ElementWriter *writer, cJSON *json, const Contents *contents) {
    Form form = contents->shape->form;
    if (form < FORM_POINTER)
        add_size(json, contents);
    if (form == FORM_OPAQUE || form <= FORM_STRING_VIEW)
        return add_line(writer->inspection, json, &contents->object);
    if (form < FORM_POINTER)
        add_elements(writer, json, contents);
    else if (form < FORM_ITERATOR)
        add_pointer(writer->inspection, json, contents);
    else
        iterators_add(writer->inspection, json, contents);
    return true;
}

static cJSON *container_json(const ElementWriter *writer, const Object *object) {
    const Shape *shape = shape_of(object->type);
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "kind", kind_of(shape));
    json_add_string(json, "name", shape->name);
    json_add_flag(json, "inline", form_is_inline(shape->form));
    Contents contents = {.state = CONTENTS_UNBUILT};
    bool is_lost = object->place && object->place->kind == PLACE_OPTIMISED_OUT;
    if (!is_lost && (!writer->is_dead || form_is_inline(shape->form)))
        contents = contents_of(writer->inspection, object);
    if (contents.state == CONTENTS_SOUND && holds_itself(writer->inspection, &contents))
        contents.state = CONTENTS_DAMAGED;
    if (contents.state != CONTENTS_SOUND || !add_contents(writer, json, &contents))
        json_add_string(json, "state", contents.state == CONTENTS_DAMAGED ? "damaged" : "unbuilt");
    return json;
}

void container_json_add(const ElementWriter *writer, cJSON *value, const Object *object) {
    const char *plain = type_plain_name(object->type);
    if (strcmp(plain, type_name(object->type)) != 0)
        json_add_string(value, "plainType", plain);
    if (object->role != OBJECT_OWN)
        json_add_string(value, "role", object->role == OBJECT_BASE ? "base" : "machine");
    json_add_flag(value, "reference", object_is_reference(object));
    if (form_is_container(shape_form(object->type)))
        cJSON_AddItemToObject(value, "container", container_json(writer, object));
}

// The member of the block's contents that is the program's object, or UINT64_MAX. A node's is shown
// by its container, except while that destroys it.
static uint64_t object_index(Inspection *inspection, const Block *block, const Object *contents,
                             bool has_owner) {
    const Shape *shape = shape_of(contents->type);
    Form form = shape_form(contents->type);
    if (form == FORM_WRAPPED || (form == FORM_CONTROL && shape->element &&
                                 (use_count(contents) || in_use_within(inspection, block).type)))
        return shape->members.count - 1;
    for (uint64_t i = 0; form == FORM_NODE && !has_owner && i < shape->members.count; i++) {
        Object member = object_child(contents, i);
        if (object_contains(&member, in_use_within(inspection, block).address))
            return i;
    }
    return UINT64_MAX;
}

// Such as the buffer of a temporary, or what std::thread hands to its new thread.
static bool is_library_scratch(const Block *block, const Object *contents) {
    const Type *type = type_strip(contents->type);
    Form form = shape_form(type);
    bool is_inner = form == FORM_NODE || form == FORM_CONTROL ||
                    (form == FORM_OPAQUE && type->name && strstr(type->name, "::_"));
    return block_classes_is_from_library(block) && (is_inner || block_types_is_raw(type));
}

void container_json_add_owner(Inspection *inspection, cJSON *chunk, const Block *block) {
    Root root = root_of_block(inspection, block);
    const Contents *owner = storage_owner(inspection, block);
    // A std::function shows no elements, so the object that it calls is shown by itself.
    if (owner && owner->shape->form == FORM_OPAQUE && in_use_within(inspection, block).type)
        owner = NULL;
    Spot spot;
    uint64_t index = object_index(inspection, block, &root.object, owner != NULL);
    if (index != UINT64_MAX) {
        text_cut(&spot.id, 0);
        text_add(&spot.id, root.id);
        text_add_part(&spot.id, index);
        json_add_string(chunk, "object", spot.id.chars);
    } else if (owner && spot_of_container(inspection, owner, &spot)) {
        json_add_string(chunk, "owner", spot.id.chars);
    } else if (is_library_scratch(block, &root.object) && !cJSON_HasObjectItem(chunk, "leak")) {
        json_add_string(chunk, "owner", "library");
    }
}

void container_json_list_opened_storage(Inspection *inspection, Addresses *list) {
    const cJSON *open = cJSON_GetObjectItemCaseSensitive(inspection->view, "open");
    const Contents *owner = NULL;
    Spot spot;
    for (size_t i = 0; open && open->child && (owner = storage_owner_at(inspection, i)); i++)
        if (spot_of_container(inspection, owner, &spot) &&
            cJSON_GetObjectItemCaseSensitive(open, spot.id.chars))
            storage_list(inspection, owner, OPENED_MAX_PIECES, list);
}
