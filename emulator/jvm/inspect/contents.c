#include "emulator/jvm/inspect/contents.h"

#include <assert.h>

// A loop that wraps a list again and again can nest views without end.
enum { MAX_VIEW_DEPTH = 16 };

const char *contents_class_name(const Class *class) {
    static const char package[] = "java/util/";
    return text_starts(class->name, package) ? class->name + strlen(package) : "";
}

static const ContentsClass *find_row(const ContentsClass *row, const char *name) {
    for (; row->name; row++)
        if (*row->name == *name && text_is(row->name, name))
            return row;
    return NULL;
}

static const ContentsClass *row_for(const Class *class) {
    const ContentsClass *row = NULL;
    for (; class && !row; class = class->super) {
        const char *name = contents_class_name(class);
        row = *name ? find_row(contents_of_stores, name) : NULL;
        if (*name && !row)
            row = find_row(contents_of_views, name);
    }
    return row;
}

ContentsKind contents_kind(const Class *class) {
    const ContentsClass *row = row_for(class);
    return row ? row->kind : CONTENTS_NONE;
}

void contents_give_up(Contents *contents, ContentsState state) {
    contents->state = state;
    contents->size = contents->known = 0;
    contents->has_capacity = false;
}

void contents_read_through(const Reading *reading, Ref inner) {
    Contents *contents = reading->contents;
    if (!inner) {
        contents_give_up(contents, CONTENTS_UNBUILT);
        return;
    }
    const ContentsClass *row = row_for(object_class(reading->vm, inner));
    contents->kind = row && reading->depth < MAX_VIEW_DEPTH ? row->kind : CONTENTS_NONE;
    if (!contents->kind)
        return;
    contents->base = inner;
    row->read(
        &(Reading){reading->reader, reading->vm, inner, contents, row->fields, reading->depth + 1});
}

Contents contents_read(ContentsReader *reader, Ref object) {
    Contents contents = {.type = 'L'};
    contents_read_through(&(Reading){reader, reader->vm, .contents = &contents}, object);
    assert(!contents.kind || contents.known <= contents.size);
    return contents;
}

Contents contents_of_array(const Vm *vm, Ref array) {
    uint32_t length = array_length(vm, array);
    return (Contents){CONTENTS_SEQUENCE, .type = object_class(vm, array)->element,
                      .size = length,    .base = array,
                      .known = length,   .array = array};
}

Element contents_at(const Vm *vm, const Contents *contents, uint32_t index) {
    assert(index < contents->known);
    Ref array = contents->array;
    if (!array)
        return contents->elements.items[index];
    uint32_t slot = (contents->first + index) % array_length(vm, array);
    uint32_t offset = array_at(0, slot, object_class(vm, array)->element_size);
    return (Element){load_typed(vm, array + offset, contents->type), .holder = array,
                     .offset = offset, .slot = slot};
}

void contents_free(Contents *contents) {
    VECTOR_FREE(&contents->elements);
}
