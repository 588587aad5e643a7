#include "emulator/inspect/containers/spots.h"

#include "emulator/inspect/values/brief.h"

// More than any nesting that people write. They bound the search through unions and through
// damaged containers that hold each other.
enum { MAX_VISITS = 256, MAX_OWNERS = 64 };

typedef struct {
    Inspection *inspection;
    GuestAddress address;
    const Type *type;
    bool is_past_end;
    bool takes_any_type;
    unsigned visits;
} Search;

// A node is known by its block, and a deque's slot too, so that ids last while others come and go.
void spot_add_element_id(Inspection *inspection, Text *id, const Contents *contents,
                         uint64_t index) {
    if (!contents->pieces) {
        text_add(id, ".e");
        text_add_decimal(id, index + contents->skipped);
        return;
    }
    uint64_t length = contents->shape->node ? 1 : contents_block_length(contents);
    uint64_t slot = contents->skipped + index;
    GuestAddress piece = contents->pieces[slot / length];
    const Block *block = blocks_find(inspection->subject.blocks, piece);
    text_add(id, ".n");
    if (block && block->data == piece)
        text_add_decimal(id, block->id);
    else
        text_add_hex(id, piece);
    if (!contents->shape->node) {
        text_add(id, "s");
        text_add_decimal(id, slot % length);
    }
}

static void add_part_name(Text *name, const Object *part, uint64_t index) {
    if (part->name && *part->name == '[')
        text_add(name, part->name);
    else if (part->role != OBJECT_BASE)
        object_add_path(name, part, index);
}

static void enter_element(Inspection *inspection, Spot *spot, const Contents *contents,
                          uint64_t index) {
    spot->object = contents_element(contents, index);
    spot->is_element = true;
    spot_add_element_id(inspection, &spot->id, contents, index);
    if (contents->shape->key) {
        Object key = contents_key(contents, index);
        text_add(&spot->name, "[");
        brief_add(inspection, &spot->name, &key);
        text_add(&spot->name, "]");
    } else {
        add_part_name(&spot->name, &spot->object, index);
    }
}

static bool is_same_type(const Type *a, const Type *b) {
    return type_equal(type_strip(a), type_strip(b));
}

static bool fits(const Search *search, const Object *object) {
    if (!search->is_past_end)
        return object->address == search->address &&
               (search->takes_any_type || is_same_type(object->type, search->type));
    const Type *type = type_strip(object->type);
    const Type *element = type->kind == TYPE_ARRAY         ? type->target
                          : shape_form(type) == FORM_ARRAY ? shape_of(type)->element
                                                           : NULL;
    return object->address + object->size == search->address &&
           (is_same_type(type, search->type) || (element && is_same_type(element, search->type)));
}

// A string has no elements of its own, so it stands for its characters.
static void enter_string(Spot *spot, const Contents *contents, uint64_t index) {
    spot->is_element = true;
    spot->is_end = index == contents->size;
    spot->is_removed = index > contents->size;
    if (index < contents->size)
        object_add_path(&spot->name, &(Object){0}, index);
}

static bool descend(Search *search, Spot *spot);

// Tries the parts of the spot that may hold the address: elements if there are `contents`.
static bool descend_parts(Search *search, Spot *spot, const Contents *contents) {
    Object whole = spot->object;
    uint64_t first = 0;
    uint64_t end = contents ? contents->count : object_child_count(&whole);
    if (end && (contents ? contents->shape->form == FORM_ARRAY : !shape_of(whole.type))) {
        Object element = contents ? contents_element(contents, 0) : object_child(&whole, 0);
        first = (search->address - search->is_past_end - element.address) / element.size;
        end = first < end ? first + 1 : 0;
    }
    size_t id_length = spot->id.length;
    size_t name_length = spot->name.length;
    bool was_element = spot->is_element;
    for (uint64_t i = first; i < end; i++) {
        if (contents) {
            enter_element(search->inspection, spot, contents, i);
        } else {
            spot->object = object_child(&whole, i);
            text_add_part(&spot->id, i);
            add_part_name(&spot->name, &spot->object, i);
        }
        if (descend(search, spot))
            return true;
        text_cut(&spot->id, id_length);
        text_cut(&spot->name, name_length);
        spot->is_element = was_element;
    }
    spot->object = whole;
    return false;
}

static bool descend_container(Search *search, Spot *spot) {
    Contents contents = contents_of(search->inspection, &spot->object);
    Form form = contents.shape->form;
    uint64_t offset = search->address - contents.first;
    if (form == FORM_STRING && contents.state == CONTENTS_SOUND && offset < spot->object.size) {
        enter_string(spot, &contents, offset / contents.shape->element->size);
        return true;
    }
    if (form_is_inline(form) && form != FORM_BITSET && descend_parts(search, spot, &contents))
        return true;
    spot->is_element |= search->takes_any_type;
    return search->takes_any_type;
}

// Leaves the spot alone if no part of it fits.
static bool descend(Search *search, Spot *spot) {
    if (!object_contains(&spot->object, search->address - search->is_past_end) ||
        ++search->visits > MAX_VISITS)
        return false;
    if (fits(search, &spot->object)) {
        spot->is_element |= search->is_past_end && shape_form(spot->object.type) == FORM_ARRAY;
        spot->is_end = search->is_past_end;
        return true;
    }
    if (form_is_container(shape_form(spot->object.type)))
        return descend_container(search, spot);
    return (object_is_aggregate(&spot->object) && descend_parts(search, spot, NULL)) ||
           search->takes_any_type;
}

static void narrow(Inspection *inspection, Spot *spot, GuestAddress address, const Type *type,
                   bool is_past_end) {
    if (!descend(&(Search){inspection, address, type, .is_past_end = is_past_end}, spot) &&
        !is_past_end)
        descend(&(Search){inspection, address, type, .takes_any_type = true}, spot);
}

void spot_in_root(Inspection *inspection, const Root *root, GuestAddress address,
                  const Type *pointee, bool is_past_end, Spot *spot) {
    spot->object = root->object;
    spot->is_named = root->object.name != NULL;
    spot->is_element = spot->is_end = spot->is_removed = false;
    text_cut(&spot->id, 0);
    text_cut(&spot->name, 0);
    text_add(&spot->id, root->id);
    text_add(&spot->name, spot->is_named ? root->object.name : "");
    narrow(inspection, spot, address, pointee, is_past_end);
}

// A map's entry stands for its node and for its pair; only the key's own type means the key.
static void enter_slot(Inspection *inspection, Spot *spot, Position position, GuestAddress address,
                       const Type *pointee) {
    const Contents *contents = position.contents;
    uint64_t index = (uint64_t)position.index;
    if (contents->shape->form == FORM_STRING) {
        enter_string(spot, contents, index);
        return;
    }
    if (index >= contents->count) {
        spot->is_element = true;
        spot->is_end = index == contents->size;
        spot->is_removed = position.index < 0 || index > contents->size;
        return;
    }
    enter_element(inspection, spot, contents, index);
    Object key = contents->shape->key ? contents_key(contents, index) : (Object){0};
    if (!key.type || !object_contains(&key, address)) {
        narrow(inspection, spot, address, pointee, false);
        return;
    }
    const Shape *shape = shape_of(pointee);
    if (shape && shape->form == FORM_TUPLE && pointee->size > key.size)
        return;
    spot->object = key;
    text_add(&spot->id, SPOT_KEY_ID);
    text_add(&spot->name, ".first");
    narrow(inspection, spot, address, pointee, false);
}

static bool find_container(Inspection *inspection, const Object *container, Spot *spot,
                           unsigned owners) {
    Position position;
    Root root;
    if (storage_position(inspection, container->address, container->type, &position)) {
        if (owners == MAX_OWNERS ||
            !find_container(inspection, &position.contents->object, spot, owners + 1))
            return false;
        enter_slot(inspection, spot, position, container->address, container->type);
        return !spot->is_end && !spot->is_removed;
    }
    if (!storage_root(inspection, container->address, &root))
        return false;
    spot_in_root(inspection, &root, container->address, container->type, false, spot);
    return true;
}

bool spot_of_container(Inspection *inspection, const Contents *contents, Spot *spot) {
    return find_container(inspection, &contents->object, spot, 0);
}

bool spot_at_position(Inspection *inspection, Position position, GuestAddress address,
                      const Type *pointee, Spot *spot) {
    if (!spot_of_container(inspection, position.contents, spot))
        return false;
    enter_slot(inspection, spot, position, address, pointee);
    return true;
}
