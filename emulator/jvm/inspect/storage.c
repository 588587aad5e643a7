// The objects that one of the library's keeps for itself: a list's array, a map's nodes.
#include "emulator/jvm/inspect/inspect.h"

// What one click may list, and what all of them together may.
enum { OPENED_STORAGE = 160, MAX_STORAGE = 1000 };

typedef struct {
    Inspector *inspector;
    Ref owner;
    size_t room;         // For objects that are not listed yet.
    OrderedMap elements; // These are the program's, even where they are folded away.
    VECTOR(Ref) found;
} Search;

static void claim(Search *search, Ref object) {
    Inspector *inspector = search->inspector;
    const Vm *vm = inspector->vm;
    // Shared constants, such as the empty array, lie in the library's region.
    if (!object || heap_is_library(vm, object) != heap_is_library(vm, search->owner))
        return;
    ListedObject *listed = selection_find(inspector, object);
    if (listed ? !listed->is_internal || listed->owner : !search->room)
        return;
    const Class *class = object_class(vm, object);
    if ((class->from_program && !class->element) || ordered_map_get(&search->elements, object))
        return;
    search->room -= !listed;
    selection_add_internal(inspector, object)->owner = search->owner;
    VECTOR_PUSH(&search->found, object);
}

static void note_elements(Search *search) {
    Inspector *inspector = search->inspector;
    Contents contents = contents_read(&inspector->reader, search->owner);
    for (uint32_t i = 0; contents.type == 'L' && i < smaller(contents.known, MAX_STORAGE); i++) {
        Element element = contents_at(inspector->vm, &contents, i);
        ordered_map_put(&search->elements, element.key);
        ordered_map_put(&search->elements, element.value);
    }
    contents_free(&contents);
}

static size_t find_storage_of(Inspector *inspector, Ref owner, size_t room) {
    const Vm *vm = inspector->vm;
    Search search = {inspector, owner, room, {.record_size = 1}, {0}};
    if (room)
        note_elements(&search);
    VECTOR_PUSH(&search.found, owner);
    for (size_t i = 0; i < search.found.count; i++) {
        Ref holder = search.found.items[i];
        for (uint32_t j = 0; j < smaller(object_reference_count(vm, holder), MAX_STORAGE); j++)
            claim(&search, *object_reference(vm, holder, j));
    }
    ordered_map_clear(&search.elements);
    VECTOR_FREE(&search.found);
    return room - search.room;
}

void storage_find(Inspector *inspector) {
    size_t room = MAX_STORAGE;
    for (size_t i = 0; i < inspector->listed.count; i++) {
        const ListedObject *listed = &inspector->listed.items[i];
        // An entry or an iterator only passes through what its container owns.
        if (listed->is_internal || listed->position.kind ||
            contents_kind(object_class(inspector->vm, listed->ref)) == CONTENTS_TUPLE ||
            !(cJSON_GetObjectItemCaseSensitive(listed->json, "container") ||
              cJSON_GetObjectItemCaseSensitive(listed->json, "atom")))
            continue;
        bool is_opened = inspect_opened(inspector, json_string(listed->json, "id", ""));
        room -=
            find_storage_of(inspector, listed->ref, is_opened ? smaller(room, OPENED_STORAGE) : 0);
    }
}
