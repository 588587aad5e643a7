#include "emulator/inspect/containers/iterators.h"

#include "emulator/inspect/targets.h"

static unsigned bit_of(const Contents *iterator) {
    Form form = iterator->shape->form;
    uint64_t word = form == FORM_ITERATOR ? 0 : contents_word(iterator, 1);
    if (form == FORM_BIT_REFERENCE)
        return word ? (unsigned)__builtin_ctzll(word) : 0;
    return word % 64;
}

// A forward_list and a hash table end with a null pointer, which tells nothing of whose end it is.
static bool ends_with_null(const Shape *shape) {
    if (!shape->node)
        return false;
    const Member *links = shape->node->members.items;
    return strcmp(links[0].name, "next") == 0 && strcmp(links[1].name, "previous") != 0;
}

void iterators_add(Inspection *inspection, cJSON *container, const Contents *iterator) {
    Object pointer = object_child(&iterator->object, 0);
    bool is_end = ends_with_null(iterator->shape);
    if (object_word(&pointer)) {
        Cursor cursor = {.is_reversed = iterator->shape->is_reversed, .bit = bit_of(iterator)};
        cJSON *target = target_of_iterator(inspection, &pointer, cursor);
        is_end = json_boolean(target, "pastEnd", false) && !cJSON_HasObjectItem(target, "dangling");
        cJSON_AddItemToObject(container, "target", target);
    }
    if (is_end)
        json_add_string(container, "text", "end");
}
