#include "emulator/inspect/containers/meanings.h"

#include "emulator/inspect/containers/in_use.h"

// A reverse iterator holds the place after the element that it means.
static void step_back_in_storage(Meaning *meaning, Position *position) {
    const Contents *contents = position->contents;
    meaning->is_before_start = position->index == 0;
    position->index = meaning->is_before_start ? (int64_t)contents->size : position->index - 1;
    uint64_t index = (uint64_t)position->index;
    if (index < contents->count)
        meaning->address = contents->shape->node ? contents->pieces[index]
                                                 : contents_element(contents, index).address;
}

// In an array or a short string, the place before counts if an element of the same type is there.
static void step_back_in_root(Inspection *inspection, Meaning *meaning,
                              const PointerOrigin *origin) {
    const Type *pointee = object_pointee(meaning->pointer);
    GuestAddress before = meaning->address - pointee->size;
    Spot *spot = &meaning->spot;
    Root root;
    meaning->is_before_start = true;
    if ((origin && origin->start == meaning->address) || !root_find(inspection, before, &root))
        return;
    spot_in_root(inspection, &root, before, pointee, false, spot);
    bool is_character = shape_form(spot->object.type) == FORM_STRING &&
                        before >= object_child(&spot->object, 2).address;
    if (is_character || type_equal(type_strip(spot->object.type), type_strip(pointee))) {
        meaning->is_before_start = false;
        meaning->address = before;
    }
}

void meaning_begin(Inspection *inspection, Meaning *meaning, const Object *pointer,
                   const Cursor *cursor, const PointerOrigin *origin) {
    const Type *pointee = object_pointee(pointer);
    meaning->pointer = pointer;
    meaning->address = object_word(pointer);
    meaning->is_iterator = cursor != NULL;
    meaning->has_spot = meaning->ends_elements = meaning->is_before_start = false;
    meaning->is_wanted = inspection->info->has_cpp && !pointer->is_library_word &&
                         (!origin || origin->stale == STALE_NO);
    if (!meaning->is_wanted)
        return;
    Position position;
    if (!storage_position(inspection, meaning->address, pointee, &position)) {
        if (cursor && cursor->is_reversed && shape_form(pointee) != FORM_NODE)
            step_back_in_root(inspection, meaning, origin);
        return;
    }
    position.index += cursor ? cursor->bit : 0;
    if (cursor && cursor->is_reversed)
        step_back_in_storage(meaning, &position);
    Spot *spot = &meaning->spot;
    meaning->has_spot = spot_at_position(inspection, position, meaning->address, pointee, spot);
    // An element is constructed before its container counts it, and destroyed after.
    if (meaning->has_spot && in_use_is_half_built(inspection, meaning->address) && !cursor)
        spot->is_end = spot->is_removed = false;
    if (!meaning->has_spot || !spot->is_end)
        return;
    // A reference is never made to an end, and a char pointer may well mean the terminator.
    spot->is_removed = object_is_reference(pointer) ||
                       (cursor && cursor->is_reversed && !meaning->is_before_start);
    spot->is_end = !spot->is_removed;
    Form form = position.contents->shape->form;
    meaning->ends_elements = spot->is_end && position.index && !meaning->is_before_start &&
                             (form == FORM_VECTOR || form == FORM_VALARRAY);
}

GuestAddress meaning_of_reversed(Inspection *inspection, const Object *pointer) {
    Meaning meaning;
    meaning_begin(inspection, &meaning, pointer, &(Cursor){.is_reversed = true}, NULL);
    return meaning.address;
}

static void cut_last_part(Text *text, char opening) {
    const char *last = strrchr(text->chars, opening);
    if (last)
        text_cut(text, (size_t)(last - text->chars));
}

// The spot is the first element's, and what is meant is the end of its sequence.
static void widen_to_sequence(Spot *spot) {
    if (shape_form(spot->object.type) != FORM_STRING)
        cut_last_part(&spot->id, '.');
    cut_last_part(&spot->name, '[');
    spot->is_end = spot->is_element = true;
}

void meaning_finish(Inspection *inspection, Meaning *meaning, const Root *root, cJSON *target) {
    Spot *spot = &meaning->spot;
    bool is_past_end = json_boolean(target, "pastEnd", false);
    if (!meaning->is_wanted || (!meaning->has_spot && !root))
        return;
    if (!meaning->has_spot) {
        spot_in_root(inspection, root, meaning->address, object_pointee(meaning->pointer),
                     is_past_end, spot);
        if (meaning->is_before_start && !spot->is_end)
            widen_to_sequence(spot);
    }
    if (spot->is_element)
        json_add_string(target, "element", spot->id.chars);
    if (spot->is_named && strcmp(spot->name.chars, json_string(target, "name", "")) != 0)
        json_add_string(target, "plainName", spot->name.chars);
    if (spot->is_end && meaning->is_iterator && !is_past_end) {
        cJSON_DeleteItemFromObjectCaseSensitive(target, "id");
        json_add_flag(target, "pastEnd", true);
    }
    if (spot->is_removed && !cJSON_HasObjectItem(target, "dangling")) {
        cJSON_DeleteItemFromObjectCaseSensitive(target, "element");
        json_add_string(target, "dangling", "freed");
        json_add_flag(target, "removed", true);
    }
}
