// Finds the program's own name for the mutex, semaphore or the like that a thread waits for.
#include "emulator/inspect/findings/state.h"

// A deep recursion holds nothing new further out.
enum { FRAMES_SEARCHED = 64 };

static const struct {
    const char *type;
    const char *noun;
} nouns[] = {
    {"pthread_mutex_t", "mutex"},    {"mtx_t", "mutex"},
    {"std::mutex", "mutex"},         {"std::recursive_mutex", "mutex"},
    {"std::timed_mutex", "mutex"},   {"pthread_rwlock_t", "lock"},
    {"std::shared_mutex", "lock"},   {"pthread_cond_t", "condition variable"},
    {"cnd_t", "condition variable"}, {"std::condition_variable", "condition variable"},
    {"sem_t", "semaphore"},          {"pthread_barrier_t", "barrier"},
};

typedef struct {
    const Watch *watch;
    GuestAddress address;
    bool follows_pointers;
    Phrase name;
} Search;

static const char *noun_of(const Type *type) {
    for (const Type *stripped = type_strip(type);; type = type->target) {
        for (size_t i = 0; type->name && i < COUNT_OF(nouns); i++)
            if (strcmp(type->name, nouns[i].type) == 0)
                return nouns[i].noun;
        if (type == stripped)
            return NULL;
    }
}

// Follows fields and elements down to the lock. `dot` comes before the first field.
static Phrase name_within(Phrase path, const char *dot, const Type *type, uint64_t offset) {
    while (!noun_of(type)) {
        type = type_strip(type);
        const Member *member = type->kind == TYPE_STRUCT ? wording_member_at(type, offset) : NULL;
        if (member) {
            // A base class or the insides of a std::array are no part of what the program writes.
            if (*member->name && !member->is_base_class && !starts_with(member->name, "_M_")) {
                path = wording_format("%s%s%s", path.text, dot, member->name);
                dot = ".";
            }
            offset -= member->offset;
            type = member->type;
        } else if (type->kind == TYPE_ARRAY && type->target->size) {
            type = type->target;
            path = wording_format("%s[%u]", path.text, (unsigned)(offset / type->size));
            offset %= type->size;
        } else {
            return (Phrase){""};
        }
    }
    return wording_format("the %s %s", noun_of(type), path.text);
}

static Phrase name_through(const Search *search, const char *name, const Type *pointer,
                           GuestAddress value) {
    const Type *target = pointer->target;
    uint64_t offset = search->address - value;
    if (offset < target->size && pointer->kind != TYPE_POINTER)
        return name_within(wording_format("%s", name), ".", target, offset);
    if (offset < target->size)
        return name_within(wording_format(noun_of(target) ? "*%s" : "%s", name), "->", target,
                           offset);
    Tracked block;
    if (!target->size || !heap_watch_block_at(search->watch, search->address, &block) ||
        block.start != value)
        return (Phrase){""};
    return name_within(wording_format("%s[%u]", name, (unsigned)(offset / target->size)), ".",
                       target, offset % target->size);
}

static void try_variable(Search *search, const Variable *variable, Place place) {
    const Type *type = type_strip(variable->type);
    bool is_pointer = type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
    if (*search->name.text || place.kind != PLACE_MEMORY)
        return;
    GuestAddress value = 0;
    if (search->address - place.address < type->size)
        search->name = name_within(wording_format("%s", variable->name), ".", variable->type,
                                   search->address - place.address);
    else if (is_pointer && search->follows_pointers &&
             engine_read(search->watch->engine, place.address, &value,
                         search->watch->findings->word_size) == ACCESS_OK)
        search->name = name_through(search, variable->name, type, value);
}

static void try_thread(Search *search, unsigned thread) {
    Debugger *debugger = search->watch->findings->debugger;
    size_t count = smaller(debugger_frame_count(debugger, thread), FRAMES_SEARCHED);
    for (size_t i = 0; i < count && !*search->name.text; i++) {
        Frame frame = debugger_frame(debugger, thread, i);
        ScopedVariables variables = {0};
        frame_variables(&frame, &variables);
        for (size_t j = 0; j < variables.count; j++) {
            const Variable *variable = variables.items[j].variable;
            try_variable(search, variable, frame_locate(debugger, &frame, variable));
        }
        VECTOR_FREE(&variables);
    }
}

static void try_variables(Search *search, unsigned waiter) {
    const DebugInfo *info = debugger_info(search->watch->findings->debugger);
    const Process *process = search->watch->process;
    for (size_t i = 0; i < info->globals.count; i++) {
        const Variable *global = info->globals.items[i];
        try_variable(search, global, (Place){PLACE_MEMORY, .address = global->address});
    }
    try_thread(search, waiter);
    for (size_t i = 0; i < process_thread_count(process); i++)
        try_thread(search, thread_number(process_thread_at(process, i)));
}

Phrase locks_name(const Watch *watch, unsigned thread, const Finding *finding, Awaited awaited) {
    Search search = {watch, .address = awaited.address};
    try_variables(&search, thread);
    search.follows_pointers = true;
    try_variables(&search, thread);
    if (*search.name.text)
        return search.name;
    const char *what = thread_waits_for(machine_find_thread(watch->findings->machine, thread));
    AddressSymbol symbol;
    Tracked block;
    if (debugger_symbol_at(watch->findings->debugger, awaited.address, &symbol) && symbol.name)
        return wording_format("%s in %s", what, symbol.readable);
    if (heap_watch_block_at(watch, awaited.address, &block))
        return wording_format("%s in %s", what, wording_object(finding, &block).text);
    return search.name;
}
