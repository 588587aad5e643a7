// As in Memcheck: a block is reachable if a chain of pointers to blocks' starts leads to it from a
// root, and possibly lost if every chain has a pointer into a block's middle. Of the rest, those
// that another lost block points at are indirectly lost.
#include "emulator/inspect/heap/leaks.h"

#include "emulator/engine/lending.h"
#include "emulator/engine/tracker.h"
#include "emulator/inspect/heap/leak_roots.h"

enum { MOST_RECORDS = 100 };

#define NO_LEADER SIZE_MAX

typedef struct {
    GuestAddress data;
    uint64_t size;
    BlockSite site;
    LeakClass kind;
    bool is_libc;
} Candidate;

struct Leaks {
    VECTOR(Candidate) blocks; // In address order.
};

typedef struct {
    Leaks *leaks;
    const HeapReading *reading;
    bool uses_tracker;
    VECTOR(size_t) pending;
    size_t unproven; // Blocks that are not yet known to be reachable.
    size_t leader;   // The lost block whose followers are being found, or NO_LEADER.
} Search;

static int compare_with_block(const void *key, const void *item) {
    GuestAddress address = *(const GuestAddress *)key;
    const Candidate *block = item;
    if (address <= block->data)
        return -(address < block->data);
    return address - block->data >= block->size;
}

static Candidate *block_at(const Leaks *leaks, GuestAddress address) {
    size_t count = leaks->blocks.count;
    if (!count || address < leaks->blocks.items[0].data)
        return NULL;
    return bsearch(&address, leaks->blocks.items, count, sizeof(Candidate), compare_with_block);
}

// new[] keeps the number of elements in the block's first word, and returns what follows it.
static bool is_array_start(const Search *search, const Candidate *block, GuestAddress pointer) {
    unsigned word = search->reading->layout->word;
    if (pointer != block->data + word)
        return false;
    uint64_t count = heap_reading_word(search->reading, block->data);
    return count && (block->size - word) % count == 0;
}

static void promote(Search *search, Candidate *block, LeakClass kind) {
    if (block->kind >= kind)
        return;
    block->kind = kind;
    search->unproven -= kind == LEAK_REACHABLE;
    VECTOR_PUSH(&search->pending, (size_t)(block - search->leaks->blocks.items));
}

// `from` is the class of whatever holds the pointer.
static void follow(Search *search, GuestAddress pointer, LeakClass from) {
    Candidate *block = block_at(search->leaks, pointer);
    if (!block)
        return;
    if (search->leader != NO_LEADER) {
        if (block != &search->leaks->blocks.items[search->leader])
            promote(search, block, LEAK_INDIRECTLY);
        return;
    }
    bool exact = pointer == block->data || is_array_start(search, block, pointer);
    promote(search, block, exact ? from : LEAK_POSSIBLY);
}

static bool is_set(const Search *search, GuestAddress address) {
    uint64_t unset = 0;
    if (search->uses_tracker)
        tracker_read_unset(search->reading->engine, address, (uint8_t *)&unset,
                           search->reading->layout->word);
    return !unset;
}

static void scan(Search *search, AddressRange range, LeakClass from) {
    unsigned word = search->reading->layout->word;
    uint8_t page[GUEST_PAGE_SIZE];
    GuestAddress start = layout_align_up(range.start, word);
    for (size_t size; start < range.end && search->unproven; start += size) {
        if (range.end - start > GUEST_PAGE_SIZE)
            start += lending_blank_size(search->reading->engine, start, range.end - start);
        size = GUEST_PAGE_SIZE - start % GUEST_PAGE_SIZE;
        if (size > range.end - start)
            size = (size_t)(range.end - start);
        if (engine_read(search->reading->engine, start, page, size) != ACCESS_OK)
            continue;
        for (size_t offset = 0; offset + word <= size; offset += word) {
            uint64_t value = 0;
            if (word == 8)
                memcpy(&value, page + offset, 8);
            else
                memcpy(&value, page + offset, 4);
            if (value && block_at(search->leaks, value) && is_set(search, start + offset))
                follow(search, value, from);
        }
    }
}

static void scan_pending(Search *search) {
    while (search->pending.count) {
        const Candidate *block =
            &search->leaks->blocks.items[search->pending.items[--search->pending.count]];
        scan(search, (AddressRange){block->data, block->data + block->size}, block->kind);
    }
}

static void search_from_roots(Search *search, const Blocks *blocks) {
    LeakRoots roots = leak_roots_find(blocks, search->reading);
    for (size_t i = 0; i < roots.values.count; i++)
        follow(search, roots.values.items[i], LEAK_REACHABLE);
    for (size_t i = 0; i < roots.ranges.count; i++) {
        scan(search, roots.ranges.items[i], LEAK_REACHABLE);
        scan_pending(search);
    }
    leak_roots_free(&roots);
}

static void search_among_lost(Search *search) {
    for (size_t i = 0; i < search->leaks->blocks.count; i++) {
        if (search->leaks->blocks.items[i].kind != LEAK_DEFINITELY)
            continue;
        search->leader = i;
        VECTOR_PUSH(&search->pending, i);
        scan_pending(search);
    }
}

Leaks *leaks_check_reading(Blocks *blocks, const HeapReading *reading) {
    Leaks *leaks = memory_zeroed(1, sizeof *leaks);
    Search search = {leaks, reading, blocks->uses_tracker, .leader = NO_LEADER};
    for (size_t i = 0; i < reading->live.count; i++) {
        const Block *block = reading->live.items[i];
        VECTOR_PUSH(&leaks->blocks, (Candidate){block->data, block->requested, block->allocated,
                                                LEAK_DEFINITELY, block->libc != NULL});
        search.unproven++;
        if (block->libc)
            promote(&search, &VECTOR_LAST(&leaks->blocks), LEAK_REACHABLE);
    }
    if (search.unproven) {
        search_from_roots(&search, blocks);
        search_among_lost(&search);
    }
    VECTOR_FREE(&search.pending);
    return leaks;
}

Leaks *leaks_check(Blocks *blocks) {
    HeapReading reading = heap_reading_take(blocks);
    Leaks *leaks = leaks_check_reading(blocks, &reading);
    heap_reading_free(&reading);
    return leaks;
}

void leaks_destroy(Leaks *leaks) {
    if (leaks)
        VECTOR_FREE(&leaks->blocks);
    free(leaks);
}

LeakClass leaks_class_of(const Leaks *leaks, GuestAddress data) {
    const Candidate *block = block_at(leaks, data);
    return block && block->data == data ? block->kind : LEAK_REACHABLE;
}

size_t leaks_first_lost(const Leaks *leaks, GuestAddress *found, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i < leaks->blocks.count && count < most; i++)
        if (leaks->blocks.items[i].kind != LEAK_REACHABLE)
            found[count++] = leaks->blocks.items[i].data;
    return count;
}

const char *leaks_class_name(LeakClass kind) {
    static const char *const names[] = {"definitely", "indirectly", "possibly", "reachable"};
    return names[kind];
}

typedef struct {
    uint64_t bytes;
    uint64_t blocks;
    const Candidate *first;
} Total;

typedef VECTOR(Total) Totals;

static void count_block(Total *total, const Candidate *block) {
    total->bytes += block->size;
    total->blocks++;
    if (!total->first || block->site.step < total->first->site.step)
        total->first = block;
}

static void count_by_line(Totals *records, const Candidate *block) {
    const SourceLocation *place = &block->site.location;
    for (size_t i = records->count; i-- > 0;) {
        const Candidate *other = records->items[i].first;
        if (other->kind == block->kind && other->site.location.line == place->line &&
            other->site.location.file == place->file) {
            count_block(&records->items[i], block);
            return;
        }
    }
    VECTOR_PUSH(records, (Total){block->size, 1, block});
}

// The worst class first, and within it the most bytes.
static int compare_records(const void *left, const void *right) {
    const Total *a = left;
    const Total *b = right;
    if (a->first->kind != b->first->kind)
        return (int)a->first->kind - (int)b->first->kind;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->first->data > b->first->data) - (a->first->data < b->first->data);
}

static void add_total(cJSON *json, const Total *total) {
    json_add_integer(json, "bytes", (int64_t)total->bytes);
    json_add_integer(json, "blocks", (int64_t)total->blocks);
}

cJSON *leaks_json(const Leaks *leaks) {
    Total totals[LEAK_REACHABLE + 1] = {0};
    Totals records = {0};
    for (size_t i = 0; i < leaks->blocks.count; i++) {
        const Candidate *block = &leaks->blocks.items[i];
        if (!block->is_libc) {
            count_block(&totals[block->kind], block);
            count_by_line(&records, block);
        }
    }
    cJSON *json = cJSON_CreateObject();
    for (LeakClass kind = 0; kind <= LEAK_REACHABLE; kind++)
        add_total(cJSON_AddObjectToObject(json, leaks_class_name(kind)), &totals[kind]);
    if (records.count)
        qsort(records.items, records.count, sizeof *records.items, compare_records);
    cJSON *array = cJSON_AddArrayToObject(json, "records");
    for (size_t i = 0; i < records.count && i < MOST_RECORDS; i++) {
        cJSON *record = json_push_object(array);
        cJSON_AddStringToObject(record, "kind", leaks_class_name(records.items[i].first->kind));
        add_total(record, &records.items[i]);
        cJSON_AddItemToObject(record, "allocated", blocks_site_json(&records.items[i].first->site));
    }
    VECTOR_FREE(&records);
    return json;
}
