#include "emulator/inspect/containers/in_use.h"

#include "emulator/support/basics.h"

// A picture lists this many of a deep stack's innermost frames.
enum { FRAMES_SEARCHED = 24 };

static bool is_constructor_or_destructor(const Function *function, const Type *type) {
    const char *own = strrchr(function->name, ':');
    own = own ? own + 1 : function->name;
    const char *class_name = type_strip(type)->name;
    size_t length = strcspn(own, "<");
    for (const char *at = class_name; at && *at; at++)
        if ((at == class_name || at[-1] == ':') && strncmp(at, own, length) == 0 &&
            (!at[length] || at[length] == '<'))
            return true;
    return *own == '~';
}

static void find_objects(Inspection *inspection) {
    if (inspection->has_objects_in_use)
        return;
    inspection->has_objects_in_use = true;
    Debugger *debugger = inspection->subject.debugger;
    unsigned thread = debugger_thread(debugger);
    size_t count = (size_t)smaller(debugger_frame_count(debugger, thread), FRAMES_SEARCHED);
    for (size_t i = 0; i < count; i++) {
        Frame frame = debugger_frame(debugger, thread, i);
        if (!frame.root || !frame.root->variables.count || !frame.location.function)
            continue;
        Place place;
        Object self =
            inspection_variable(inspection, &frame, frame.root->variables.items[0], &place);
        if (!object_is_this(&self))
            continue;
        const Type *type = object_pointee(&self);
        VECTOR_PUSH(&inspection->objects_in_use,
                    (ObjectInUse){{type, object_word(&self)},
                                  is_constructor_or_destructor(frame.location.function, type)});
    }
}

UnnamedObject in_use_within(Inspection *inspection, const Block *block) {
    find_objects(inspection);
    for (size_t i = inspection->objects_in_use.count; i-- > 0;) {
        UnnamedObject object = inspection->objects_in_use.items[i].object;
        uint64_t offset = object.address - block->data;
        if (offset < block->requested && object.type->size <= block->requested - offset)
            return object;
    }
    return (UnnamedObject){0};
}

bool in_use_is_half_built(Inspection *inspection, GuestAddress address) {
    find_objects(inspection);
    for (size_t i = 0; i < inspection->objects_in_use.count; i++) {
        const ObjectInUse *used = &inspection->objects_in_use.items[i];
        if (used->is_half_built && address - used->object.address < used->object.type->size)
            return true;
    }
    return false;
}
