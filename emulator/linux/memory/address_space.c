#include "emulator/linux/memory/address_space.h"

#include "emulator/linux/memory/mirrors.h"

static bool on_hook(void *context, GuestAddress address, unsigned tags) {
    Machine *machine = context;
    for (; tags; tags &= tags - 1) {
        int index = __builtin_ctz(tags);
        const MachineObserver *observer = &machine->observers[index];
        if (observer->hook ? observer->hook(observer->context, machine->current, address)
                           : observer->hook_stopped != NULL)
            machine->hook_stops |= 1U << index;
    }
    return machine->hook_stops || machine->paused;
}

static bool touches(const MemoryRanges *ranges, GuestAddress address, uint64_t size) {
    for (size_t i = 0; i < ranges->count; i++)
        if (address < ranges->items[i].end && ranges->items[i].start < address + size)
            return true;
    return false;
}

static bool on_watch(void *context, GuestAddress address, uint64_t size) {
    Machine *machine = context;
    const AddressSpace *space = machine->current->process->space;
    if (touches(&space->mirrored, address, size))
        mirrors_note_write(machine, address, size);
    bool is_observed = touches(&space->watched, address, size);
    for (size_t i = 0; is_observed && i < machine->observer_count; i++) {
        const MachineObserver *observer = &machine->observers[i];
        if (observer->watch && observer->watch(observer->context, machine->current, address, size))
            machine->watch_stops |= 1U << i;
    }
    return machine->watch_stops || machine->paused || machine->unmirrored.count;
}

AddressSpace *address_space_create(Machine *machine, Engine *engine, unsigned program) {
    AddressSpace *space =
        memory_copy(&(AddressSpace){engine, program, .references = 1}, sizeof *space);
    machine->effort += EFFORT_OF_PROCESS;
    engine_set_handlers(engine, (EngineHandlers){on_hook, on_watch, machine});
    VECTOR_PUSH(&machine->spaces, space);
    return space;
}

void address_space_release(Machine *machine, AddressSpace *space) {
    if (--space->references)
        return;
    size_t index = 0;
    while (machine->spaces.items[index] != space)
        index++;
    VECTOR_REMOVE(&machine->spaces, index);
    engine_destroy(space->engine);
    VECTOR_FREE(&space->watched);
    VECTOR_FREE(&space->mirrored);
    free(space);
}

void address_space_leave(Process *process) {
    AddressSpace *space = process->space;
    if (!space)
        return;
    // Images have their own pages, so an engine that stays only for them needs none.
    if (space->references > 1)
        for (const Mapping *mapping = process_mapping_from(process, 0); mapping;
             mapping = process_mapping_from(process, mapping->end))
            engine_unmap(space->engine, mapping->start, mapping->end - mapping->start);
    ordered_map_clear(&process->mappings);
    address_space_release(process->machine, space);
    process->space = NULL;
}

static void change_hook(Process *process, GuestAddress address, unsigned tag,
                        void (*change)(Engine *engine, GuestAddress address, unsigned tags)) {
    const Machine *machine = process->machine;
    for (size_t i = 0; i < machine->spaces.count; i++)
        if (machine->spaces.items[i]->program == process->space->program)
            change(machine->spaces.items[i]->engine, address, tag);
}

void process_add_hook(Process *process, GuestAddress address, unsigned tag) {
    change_hook(process, address, tag, engine_add_hook);
}

void process_remove_hook(Process *process, GuestAddress address, unsigned tag) {
    change_hook(process, address, tag, engine_remove_hook);
}

static void add_watches(Engine *engine, const MemoryRanges *ranges) {
    for (size_t i = 0; i < ranges->count; i++)
        engine_add_watch(engine, ranges->items[i].start,
                         ranges->items[i].end - ranges->items[i].start);
}

void address_space_apply_watches(AddressSpace *space) {
    engine_clear_watches(space->engine);
    add_watches(space->engine, &space->watched);
    add_watches(space->engine, &space->mirrored);
}

void process_add_watch(Process *process, GuestAddress address, uint64_t size) {
    VECTOR_PUSH(&process->space->watched, (MemoryRange){address, saturating_add(address, size)});
    engine_add_watch(process_engine(process), address, size);
}

void process_clear_watches(Process *process) {
    process->space->watched.count = 0;
    address_space_apply_watches(process->space);
}
