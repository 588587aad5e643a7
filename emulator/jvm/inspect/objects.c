// One object: its header, its fields or elements, and what it holds if it is a collection.
#include <stdio.h>

#include "emulator/jvm/inspect/inspect.h"
#include "emulator/jvm/runtime/threads.h"

enum { SHOWN_ELEMENTS = 16, MAX_ELEMENTS = 1000, MAX_FIELDS = 256 };

typedef struct {
    Inspector *inspector;
    Ref object;
    const char *id;
    cJSON *json;
    bool follow;
} Subject;

static cJSON *add_part(const Subject *subject, cJSON *array, const char *name,
                       const char *descriptor, uint32_t offset) {
    const Vm *vm = subject->inspector->vm;
    Ref at = subject->object + offset;
    char id[64];
    snprintf(id, sizeof id, "%s+%u", subject->id, offset);
    cJSON *value =
        inspect_value(subject->inspector, array,
                      (ValueSource){id, name, descriptor, heap_address(vm, at),
                                    load_typed(vm, at, *descriptor), descriptor_size(*descriptor)},
                      subject->follow);
    json_add_integer(value, "offset", offset);
    return value;
}

static int compare_offsets(const void *left, const void *right) {
    return (int)(*(const Field *const *)left)->offset - (int)(*(const Field *const *)right)->offset;
}

static void add_fields(const Subject *subject, const Class *class, cJSON *array) {
    const Field *fields[MAX_FIELDS];
    size_t count = 0;
    for (; class; class = class->super)
        for (uint32_t i = 0; i < class->field_count && count < MAX_FIELDS; i++)
            if (!(class->fields[i].flags & ACC_STATIC))
                fields[count++] = &class->fields[i];
    qsort(fields, count, sizeof(const Field *), compare_offsets);
    for (size_t i = 0; i < count; i++) {
        Subject part = *subject;
        // The insides of the library's objects would crowd out the program's own.
        part.follow &= fields[i]->owner->from_program;
        add_part(&part, array, fields[i]->name, fields[i]->descriptor, fields[i]->offset);
    }
}

static uint32_t window(const Subject *subject, const char *member, uint32_t fallback,
                       uint32_t most) {
    const cJSON *open = cJSON_GetObjectItemCaseSensitive(subject->inspector->view, "open");
    uint64_t value =
        json_unsigned(cJSON_GetObjectItemCaseSensitive(open, subject->id), member, fallback);
    return value < most ? (uint32_t)value : most;
}

static void add_elements(const Subject *subject, const Class *class, cJSON *array) {
    uint32_t length = array_length(subject->inspector->vm, subject->object);
    uint32_t first = window(subject, "from", 0, length);
    uint32_t end = first + window(subject, "count", SHOWN_ELEMENTS, MAX_ELEMENTS);
    json_add_integer(subject->json, "length", length);
    for (uint32_t i = first; i < length && i < end; i++) {
        char name[16];
        snprintf(name, sizeof name, "[%u]", i);
        json_add_integer(
            add_part(subject, array, name, class->name + 1, array_at(0, i, class->element_size)),
            "index", i);
    }
}

static void add_contents(const Subject *subject) {
    const Vm *vm = subject->inspector->vm;
    Contents contents = {0};
    if (!collection_contents(vm, subject->object,
                             window(subject, "count", SHOWN_ELEMENTS, MAX_ELEMENTS), &contents))
        return;
    json_add_integer(subject->json, "count", contents.size);
    cJSON *array = cJSON_AddArrayToObject(subject->json, "contents");
    for (size_t i = 0; i < contents.elements.count; i++) {
        Element element = contents.elements.items[i];
        Text name = {0}, id = {0};
        if (!contents.is_map)
            text_add(&name, "[%zu]", i);
        else if (!element.key)
            text_add(&name, "null");
        else if (!text_add_summary(&name, vm, element.key))
            text_add_object_id(&name, vm, element.key);
        text_add(&id, "%s[%zu]", subject->id, i);
        inspect_value(
            subject->inspector, array,
            (ValueSource){id.items, name.items, "Ljava/lang/Object;", 0, element.value, 4},
            subject->follow);
        VECTOR_FREE(&name);
        VECTOR_FREE(&id);
    }
    VECTOR_FREE(&contents.elements);
}

static void add_header(const Subject *subject) {
    Vm *vm = subject->inspector->vm;
    uint64_t mark = load_64(vm, subject->object);
    if (object_is_marked(vm, subject->object) && vm->collector->kind == COLLECT_YOUNG) {
        json_add_address(subject->json, "forwardedTo",
                         heap_address(vm, object_forwardee(vm, subject->object)));
        return;
    }
    json_add_flag(subject->json, "marked", object_is_marked(vm, subject->object));
    json_add_address(subject->json, "mark",
                     mark & ((1ULL << MARK_SERIAL_SHIFT) - 1) &
                         ~(uint64_t)(MARK_REMEMBERED | MARK_FINALIZED));
    json_add_integer(subject->json, "age", mark_age(mark));
    const Monitor *monitor = monitor_find(vm, subject->object);
    if (monitor)
        json_add_integer(subject->json, "lockedBy", monitor->owner);
}

cJSON *inspect_object(Inspector *inspector, Ref object) {
    const Vm *vm = inspector->vm;
    const Class *class = object_class(vm, object);
    Text id = {0}, summary = {0};
    text_add_object_id(&id, vm, object);
    Subject subject = {inspector, object, id.items, cJSON_CreateObject(), true};
    bool in_library = heap_space_of(vm, object) == SPACE_LIBRARY;
    bool filler = !in_library && *id.items == '@';
    cJSON_AddStringToObject(subject.json, "id", id.items);
    inspect_add_class_name(subject.json, "class", class);
    json_add_address(subject.json, "address", heap_address(vm, object));
    json_add_integer(subject.json, "size", object_size(vm, object));
    json_add_flag(subject.json, "filler", filler);
    json_add_flag(subject.json, "library",
                  (!class->from_program || class->hidden) && !class->element);
    json_add_flag(subject.json, "interned",
                  class == vm->known.string && string_is_interned(vm, object));
    add_header(&subject);
    bool summarised = text_add_summary(&summary, vm, object);
    if (summarised)
        inspect_add_text(subject.json, "text", &summary);
    cJSON *fields = cJSON_AddArrayToObject(subject.json, "fields");
    if (class->element && !filler)
        add_elements(&subject, class, fields);
    else if (!filler && (!in_library || summarised || class->from_program))
        add_fields(&subject, class, fields);
    add_contents(&subject);
    VECTOR_FREE(&id);
    return subject.json;
}
