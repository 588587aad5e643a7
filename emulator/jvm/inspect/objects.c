// One object: its header, and its fields or elements.
#include "emulator/jvm/inspect/inspect.h"
#include "emulator/jvm/runtime/threads.h"

enum { MAX_FIELDS = 256 };

// Whether a whole class name, and no longer one, stands at `at`.
static bool is_name_at(const char *at, const char *name) {
    return text_starts(at, name) && strchr(";<", at[strlen(name)]);
}

// A signature spells the member of a generic class as "LOuter<TT;>.Inner;".
static bool mentions(const char *type, const Class *class) {
    const char *member = class->simple_name ? class->simple_name : class->name;
    for (const char *at = type; *at; at++) {
        if (*at == 'L' && (at == type || strchr("[<;+", at[-1])) && is_name_at(at + 1, class->name))
            return true;
        if (*at == '>' && at[1] == '.' && is_name_at(at + 2, member))
            return true;
    }
    return false;
}

// The record's own class, or one of its supertypes in the program, if the field's type names it.
static LinkClass link_class(const Class *record, const Field *field) {
    if (field->flags & ACC_SYNTHETIC)
        return NULL;
    for (uint32_t i = 0; i < record->depth + record->all_interface_count; i++) {
        const Class *class = i < record->depth ? record->ancestors[record->depth - i]
                                               : record->all_interfaces[i - record->depth];
        if (class->from_program && (mentions(field->descriptor, class) ||
                                    (field->signature && mentions(field->signature, class))))
            return class;
    }
    return NULL;
}

static uint32_t declaration_order(const Field *field) {
    uint32_t order = (uint32_t)(field - field->owner->fields);
    for (const Class *class = field->owner->super; class; class = class->super)
        order += class->field_count;
    return order;
}

static void add_field(const Subject *subject, cJSON *array, const Field *field) {
    const Vm *vm = subject->inspector->vm;
    Ref object = subject->listed->ref, at = object + field->offset;
    const Class *class = object_class(vm, object);
    Text id = {0};
    text_add_plain(&id, subject->id);
    text_add_part(&id, "+", field->offset);
    ValueSource source = {id.items,
                          field->name,
                          field->descriptor,
                          heap_address(vm, at),
                          load_typed(vm, at, field->type),
                          descriptor_size(field->type),
                          writes_cover(vm, object, field->offset, NULL)};
    cJSON *value = inspect_value(subject->inspector, array, source);
    VECTOR_FREE(&id);
    json_add_integer(value, "offset", field->offset);
    if (class->from_program)
        json_add_integer(value, "order", declaration_order(field));
    // Of what the program's class inherits from the library, only an exception's message is its
    // own.
    bool is_own = field->owner->from_program ||
                  (class->from_program && text_is(field->name, "detailMessage"));
    if (class->from_program && !is_own)
        json_add_string(value, "role", "machine");
    if (!is_own || class->hidden || field->type != 'L')
        return;
    LinkClass link = link_class(class, field);
    json_add_flag(value, "link",
                  link && *field->descriptor == 'L' && mentions(field->descriptor, link));
    selection_follow(subject->inspector, subject->listed, (Ref)source.bits, link);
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
    for (size_t i = 0; i < count; i++)
        add_field(subject, array, fields[i]);
}

static void add_header(const Subject *subject) {
    Vm *vm = subject->inspector->vm;
    Ref object = subject->listed->ref;
    uint64_t mark = load_64(vm, object);
    if (object_is_old_copy(vm, object)) {
        json_add_address(subject->json, "forwardedTo",
                         heap_address(vm, object_forwardee(vm, object)));
        return;
    }
    json_add_flag(subject->json, "marked", object_is_marked(vm, object));
    json_add_address(subject->json, "mark",
                     mark & ((1ULL << MARK_SERIAL_SHIFT) - 1) &
                         ~(uint64_t)(MARK_REMEMBERED | MARK_FINALIZED | MARK_HELD));
    json_add_integer(subject->json, "age", mark_age(mark));
    const Monitor *monitor = monitor_find(vm, object);
    if (monitor)
        json_add_integer(subject->json, "lockedBy", monitor->owner);
}

cJSON *inspect_object(Inspector *inspector, ListedObject *listed) {
    const Vm *vm = inspector->vm;
    Ref object = listed->ref;
    const Class *class = object_class(vm, object);
    Text id = {0}, summary = {0};
    text_add_object_id(&id, vm, object);
    Subject subject = {inspector, listed, id.items, cJSON_CreateObject()};
    bool filler = !object_serial(vm, object), atom = inspect_is_atom(vm, object);
    json_add_string(subject.json, "id", id.items);
    inspect_add_class_name(subject.json, "class", class);
    inspect_add_plain_class_name(subject.json, "plainClass", class);
    json_add_address(subject.json, "address", heap_address(vm, object));
    json_add_integer(subject.json, "size", object_size(vm, object));
    json_add_flag(subject.json, "filler", filler);
    json_add_flag(subject.json, "library",
                  (!class->from_program || class->hidden) && !class->element);
    json_add_flag(subject.json, "interned",
                  class == vm->known.string && string_is_interned(vm, object));
    json_add_flag(subject.json, "atom", atom);
    json_add_flag(subject.json, "made", writes_is_new(vm, object));
    add_header(&subject);
    bool summarised = text_add_summary(&summary, vm, object);
    if (summarised)
        inspect_add_text(subject.json, "text", &summary);
    cJSON *fields = cJSON_AddArrayToObject(subject.json, "fields");
    if (class->element && !filler)
        inspect_add_array_elements(&subject, fields);
    else if (!filler && (!heap_is_library(vm, object) || summarised || class->from_program))
        add_fields(&subject, class, fields);
    if (!class->element && !atom)
        inspect_add_container(&subject);
    VECTOR_FREE(&id);
    return subject.json;
}
