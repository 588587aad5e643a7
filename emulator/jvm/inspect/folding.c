// Chooses which elements of an array or a container a snapshot lists.
//
// A short sequence is listed whole. Of a long one, these are pinned, and listed one by one: what
// the view asks for, what an iterator stands at, what the innermost frame's integers could index,
// and the last. Between them, a run of equal elements is one entry. Entries that changed, and those
// that point somewhere, have budgets of their own, so plain ones never crowd them out.
#include "emulator/jvm/inspect/inspect.h"

enum {
    MAX_WHOLE = 64,
    // Shorter runs are mostly chance, and read better one by one.
    MIN_RUN = 4,
    MAX_OPENED = 1024,
    MAX_INDEXES = 16,
    MAX_NOTABLE = 128,
    // As a snapshot fills with values, first long sequences get less room, and then, once two grids
    // of 32 x 32 would have had theirs, short ones too. At last only what changed is listed.
    BUSY_AT = 250,
    CROWDED_AT = 2300,
    FULL_AT = 4000,
    SMALL_ROOM = 12,
    // Bytes compared in search of runs, for a sequence and for a snapshot: about half a millisecond
    // and two. Looking at an element at all counts as SCAN_LEAST.
    SCAN_SEQUENCE = 1 << 22,
    SCAN_SNAPSHOT = 1 << 24,
    SCAN_LEAST = 512,
};

typedef struct {
    uint32_t from, end;
} Span;

typedef struct {
    Inspector *inspector;
    const Vm *vm;
    const Contents *contents;
    Folding folding;
    VECTOR(Span) pins;
    uint64_t plain, pointing, changed, scan; // What is left of each budget.
} Folder;

bool element_is_written(const Vm *vm, Element element) {
    return writes_cover(vm, element.holder, element.offset, NULL);
}

static void pin(Folder *folder, uint64_t from, uint64_t count) {
    uint32_t known = folder->contents->known;
    if (from < known && count)
        VECTOR_PUSH(&folder->pins, (Span){(uint32_t)from, (uint32_t)smaller(from + count, known)});
}

static void pin_indexes(Folder *folder) {
    const Thread *thread = vm_thread(folder->inspector->vm);
    const Frame *frame = inspect_own_frame(thread);
    uint32_t count = 0;
    for (uint32_t i = frame ? frame->method->max_locals : 0; i-- && count < MAX_INDEXES;) {
        Slot slot = thread->slots.items[frame->locals + i];
        const LocalVariable *variable =
            slot.tag == TAG_INT ? method_variable(frame->method, i, frame->pc) : NULL;
        if (variable && *variable->descriptor != 'Z') {
            pin(folder, slot.bits, 1);
            count++;
        }
    }
}

static int lower_first(const void *a, const void *b) {
    uint32_t left = ((const Span *)a)->from, right = ((const Span *)b)->from;
    return (left > right) - (left < right);
}

static void find_pins(Folder *folder, const char *id) {
    const Inspector *inspector = folder->inspector;
    const cJSON *asked = inspect_opened(inspector, id);
    pin(folder, json_unsigned(asked, "from", 0),
        smaller(json_unsigned(asked, "count", 0), MAX_OPENED));
    for (size_t i = 0; i < inspector->listed.count; i++) {
        const Position *position = &inspector->listed.items[i].position;
        if (position->kind == POSITION_BEFORE && position->base == folder->contents->base)
            pin(folder, position->index, 1);
    }
    if (inspector->values_made < FULL_AT && folder->contents->kind == CONTENTS_SEQUENCE)
        pin_indexes(folder);
    if (folder->pins.count)
        qsort(folder->pins.items, folder->pins.count, sizeof(Span), lower_first);
}

static void spend(Folder *folder, uint64_t bytes) {
    folder->scan -= smaller(folder->scan, bytes);
}

// How many of an array's elements, from this one on, were all written or all left alone.
static uint32_t alike_in_writes(const Folder *folder, Element element, uint32_t most) {
    uint32_t size = object_class(folder->vm, element.holder)->element_size, end;
    writes_cover(folder->vm, element.holder, element.offset, &end);
    most = (uint32_t)smaller(most, array_length(folder->vm, element.holder) - element.slot);
    return (uint32_t)smaller(most, larger((end - element.offset) / size, 1));
}

static uint32_t run_in_array(Folder *folder, Element first, uint32_t most) {
    const Vm *vm = folder->vm;
    uint32_t size = object_class(vm, first.holder)->element_size, done = 0;
    uint32_t bytes =
        (uint32_t)smaller((alike_in_writes(folder, first, most) - 1ULL) * size, folder->scan);
    Ref at = first.holder + first.offset;
    while (done + 8 <= bytes && load_64(vm, at + done) == load_64(vm, at + done + size))
        done += 8;
    while (done < bytes && vm->memory[at + done] == vm->memory[at + done + size])
        done++;
    spend(folder, done);
    return 1 + done / size;
}

static uint32_t run_in_nodes(Folder *folder, uint32_t from, uint32_t most) {
    const Element *first = &folder->contents->elements.items[from];
    uint32_t count = 1;
    while (count < most && first[count].value == first->value && first[count].key == first->key &&
           element_is_written(folder->vm, first[count]) == element_is_written(folder->vm, *first))
        count++;
    return count;
}

// Its object changed, or a variable points at that too.
static bool leads_to_interest(const Folder *folder, Ref object) {
    const ListedObject *listed = selection_find(folder->inspector, object);
    return (listed && listed->is_root) || writes_touch(folder->vm, object);
}

// The budget that an entry would be paid from, or NULL if none has room.
static uint64_t *budget_for(Folder *folder, Element element) {
    const Vm *vm = folder->vm;
    Ref object = folder->contents->type == 'L' && folder->scan ? (Ref)element.value : 0;
    bool points = object && !selection_is_atom(folder->inspector, object);
    if (folder->changed &&
        (element_is_written(vm, element) || (points && leads_to_interest(folder, object))))
        return &folder->changed;
    if (points && folder->pointing)
        return &folder->pointing;
    return folder->plain ? &folder->plain : NULL;
}

static void fold_between_pins(Folder *folder, uint32_t from, uint32_t end) {
    const Contents *contents = folder->contents;
    while (from < end && (folder->plain || folder->changed || folder->pointing)) {
        Element element = contents_at(folder->vm, contents, from);
        uint64_t *budget = budget_for(folder, element);
        // With nothing to find in it but writes, an array is crossed in one stride.
        if (!budget && contents->array && (contents->type != 'L' || !folder->scan)) {
            from += alike_in_writes(folder, element, end - from);
            continue;
        }
        uint32_t run = contents->array ? run_in_array(folder, element, end - from)
                                       : run_in_nodes(folder, from, end - from);
        run = run < MIN_RUN ? 1 : run;
        if (budget) {
            --*budget;
            VECTOR_PUSH(&folder->folding, (FoldedEntry){from, run});
        }
        spend(folder, SCAN_LEAST);
        from += run;
    }
}

static void fold(Folder *folder) {
    uint32_t known = folder->contents->known, next = 0;
    bool shows_last = folder->plain > 0;
    for (size_t i = 0; i < folder->pins.count; i++) {
        Span pinned = folder->pins.items[i];
        fold_between_pins(folder, next, pinned.from);
        for (next = (uint32_t)larger(next, pinned.from); next < pinned.end; next++)
            VECTOR_PUSH(&folder->folding, (FoldedEntry){next, 1});
    }
    fold_between_pins(folder, next, known);
    if (shows_last &&
        VECTOR_LAST(&folder->folding).index + VECTOR_LAST(&folder->folding).repeats < known)
        VECTOR_PUSH(&folder->folding, (FoldedEntry){known - 1, 1});
}

Folding folding_plan(const Subject *subject, const Contents *contents) {
    Inspector *inspector = subject->inspector;
    size_t made = inspector->values_made;
    uint64_t scan = smaller(SCAN_SEQUENCE, SCAN_SNAPSHOT - inspector->bytes_scanned);
    Folder folder = {inspector, inspector->vm, contents, .scan = scan};
    if (contents->known <= (made < CROWDED_AT ? MAX_WHOLE : SMALL_ROOM)) {
        for (uint32_t i = 0; i < contents->known; i++)
            VECTOR_PUSH(&folder.folding, (FoldedEntry){i, 1});
        return folder.folding;
    }
    // A map's entries are drawn a row each.
    bool has_room = made < BUSY_AT && contents->kind != CONTENTS_MAP;
    folder.plain = has_room ? MAX_WHOLE : made < FULL_AT ? SMALL_ROOM : 0;
    folder.pointing = made < CROWDED_AT ? MAX_NOTABLE : folder.plain;
    // All of a new array is written, which is no reason to list more of it.
    bool is_new = contents->array && writes_is_new(folder.vm, contents->array) &&
                  contents->array == contents->base;
    folder.changed = is_new ? 0 : made < CROWDED_AT ? MAX_NOTABLE : SMALL_ROOM;
    find_pins(&folder, subject->id);
    fold(&folder);
    VECTOR_FREE(&folder.pins);
    inspector->bytes_scanned += scan - folder.scan;
    return folder.folding;
}
