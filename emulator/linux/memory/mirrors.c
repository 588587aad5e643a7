#include "emulator/linux/memory/mirrors.h"

#include "emulator/linux/memory/address_space.h"
#include "emulator/linux/memory/mappings.h"

// The engine searches its watches one by one. Past this many, the last grows to cover the rest.
enum { MOST_WATCHES = 32 };

// The offsets that a file's views span, and whether any two may overlap.
typedef struct {
    uint64_t start;
    uint64_t end;
    bool overlaps;
} Views;

static const Mapping *shared_from(Process *process, GuestAddress address) {
    const Mapping *mapping = process_mapping_from(process, address);
    for (; mapping && !mapping->shared; process->machine->effort++)
        mapping = process_mapping_from(process, mapping->end);
    process->machine->effort++;
    return mapping;
}

static uint64_t end_offset(const Mapping *mapping) {
    return mapping->offset + (mapping->end - mapping->start);
}

static void add_view(Views *views, const Mapping *view) {
    views->overlaps |= view->offset < views->end && views->start < end_offset(view);
    views->start = views->end ? smaller(views->start, view->offset) : view->offset;
    if (views->end < end_offset(view))
        views->end = end_offset(view);
}

void mirrors_watch(Process *process) {
    OrderedMap files = {.record_size = sizeof(Views)};
    MemoryRanges *ranges = &process->space->mirrored;
    ranges->count = 0;
    for (const Mapping *view = shared_from(process, 0); view;
         view = shared_from(process, view->end))
        add_view(ordered_map_put(&files, view->inode), view);
    for (const Mapping *view = shared_from(process, 0); view;
         view = shared_from(process, view->end)) {
        if (!((const Views *)ordered_map_get(&files, view->inode))->overlaps)
            continue;
        if (ranges->count < MOST_WATCHES)
            VECTOR_PUSH(ranges, (MemoryRange){view->start, view->end});
        VECTOR_LAST(ranges).end = view->end;
    }
    ordered_map_clear(&files);
    address_space_apply_watches(process->space);
}

void mirrors_note_write(Machine *machine, GuestAddress address, uint64_t size) {
    MemoryRanges *writes = &machine->unmirrored;
    if (writes->count && VECTOR_LAST(writes).end == address)
        VECTOR_LAST(writes).end += size;
    else
        VECTOR_PUSH(writes, (MemoryRange){address, address + size});
}

// `written` lies within one page.
static void copy_to_other_views(Process *process, const Mapping *written) {
    Engine *engine = process_engine(process);
    uint8_t bytes[GUEST_PAGE_SIZE];
    size_t size = written->end - written->start;
    if (engine_read(engine, written->start, bytes, size) != ACCESS_OK)
        return;
    for (const Mapping *view = shared_from(process, 0); view;
         view = shared_from(process, view->end))
        if (view->inode == written->inode && view->offset <= written->offset &&
            written->offset < end_offset(view))
            engine_patch(engine, view->start + (written->offset - view->offset), bytes, size);
    process->machine->effort += EFFORT_OF_CALL + size;
}

static void settle_write(Process *process, MemoryRange write) {
    for (GuestAddress at = write.start, next; at < write.end; at = next) {
        next = smaller(write.end, page_floor(at) + GUEST_PAGE_SIZE);
        const Mapping *view = process_mapping_at(process, at);
        if (!view || !view->shared)
            continue;
        Mapping written = mapping_part(view, at, next);
        copy_to_other_views(process, &written);
    }
}

void mirrors_settle(Machine *machine) {
    for (size_t i = 0; i < machine->unmirrored.count; i++)
        settle_write(machine->current->process, machine->unmirrored.items[i]);
    machine->unmirrored.count = 0;
}
