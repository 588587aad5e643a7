#include "emulator/engine/core/memory/paged_memory.h"

#include "emulator/engine/core/memory/tlb.h"
#include "emulator/support/vector.h"

typedef struct {
    GuestAddress start, end;
    PageSource *source; // Each region holds a reference.
    uint64_t offset;
    unsigned protection;
} Region;

// In address order.
struct RegionList {
    unsigned references;
    Region *items;
    size_t count, capacity;
};

static const uint8_t ZERO_PAGE[GUEST_PAGE_SIZE];

static Region retained(Region region) {
    if (region.source)
        region.source->references++;
    return region;
}

static void release(const Region *region) {
    if (region->source && --region->source->references == 0)
        region->source->destroy(region->source);
}

static RegionList *new_list(void) {
    RegionList *list = memory_zeroed(1, sizeof *list);
    list->references = 1;
    VECTOR_RESERVE(list, 1);
    return list;
}

static void release_list(RegionList *list) {
    if (--list->references)
        return;
    for (size_t i = 0; i < list->count; i++)
        release(&list->items[i]);
    free(list->items);
    free(list);
}

static RegionList *own_list(PagedMemory *memory) {
    RegionList *shared = memory->regions;
    if (shared->references > 1) {
        memory->regions = new_list();
        for (size_t i = 0; i < shared->count; i++)
            VECTOR_PUSH(memory->regions, retained(shared->items[i]));
        shared->references--;
    }
    return memory->regions;
}

// The index of the first region that ends above `address`.
static size_t search(const RegionList *list, GuestAddress address) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void insert(RegionList *list, size_t index, Region region) {
    VECTOR_RESERVE(list, list->count + 1);
    memmove(list->items + index + 1, list->items + index, (list->count++ - index) * sizeof region);
    list->items[index] = region;
}

// Makes `address` a boundary, and returns the index of the first region above it.
static size_t split(RegionList *list, GuestAddress address) {
    size_t index = search(list, address);
    if (index == list->count || list->items[index].start >= address)
        return index;
    Region upper = retained(list->items[index]);
    upper.offset += address - upper.start;
    upper.start = list->items[index].end = address;
    insert(list, index + 1, upper);
    return index + 1;
}

// Joins a region to the one below it if they are alike, so that each brk does not add one.
static void join(RegionList *list, size_t index) {
    if (index == 0 || index >= list->count)
        return;
    Region *lower = &list->items[index - 1], *upper = &list->items[index];
    if (lower->end == upper->start && lower->protection == upper->protection && !lower->source &&
        !upper->source) {
        lower->end = upper->end;
        VECTOR_REMOVE(list, index);
    }
}

static void add_region(RegionList *list, Region region) {
    size_t index = search(list, region.start);
    insert(list, index, region);
    join(list, index + 1);
    join(list, index);
}

static void remove_regions(RegionList *list, GuestAddress address, uint64_t size) {
    size_t first = split(list, address), end = split(list, address + size);
    for (size_t i = first; i < end; i++)
        release(&list->items[i]);
    memmove(list->items + first, list->items + end, (list->count - end) * sizeof(Region));
    list->count -= end - first;
}

PagedMemory paged_memory_create(uint64_t *bytes_used) {
    return (PagedMemory){
        .regions = new_list(),
        .pages = {.frame_size = GUEST_PAGE_SIZE, .bytes_used = bytes_used},
        .shadows = {.frame_size = SHADOW_FRAME_SIZE, .bytes_used = bytes_used},
    };
}

PagedMemory paged_memory_copy(const PagedMemory *memory) {
    memory->regions->references++;
    return (PagedMemory){memory->regions, page_tree_copy(&memory->pages),
                         page_tree_copy(&memory->shadows)};
}

void paged_memory_destroy(PagedMemory *memory) {
    release_list(memory->regions);
    page_tree_clear(&memory->pages);
    page_tree_clear(&memory->shadows);
}

void paged_memory_map(PagedMemory *memory, GuestAddress address, uint64_t size, unsigned protection,
                      PageSource *source, uint64_t offset) {
    if (!size)
        return;
    Region region = retained((Region){address, address + size, source, offset, protection});
    RegionList *list = own_list(memory);
    // The tracker's client may mark pages before they are mapped, so only replaced ones lose
    // theirs.
    size_t first = split(list, address), end = split(list, address + size);
    for (size_t i = first; i < end; i++)
        page_tree_remove(&memory->shadows, list->items[i].start,
                         list->items[i].end - list->items[i].start);
    page_tree_remove(&memory->pages, address, size);
    remove_regions(list, address, size);
    add_region(list, region);
}

void paged_memory_unmap(PagedMemory *memory, GuestAddress address, uint64_t size) {
    remove_regions(own_list(memory), address, size);
    page_tree_remove(&memory->pages, address, size);
    page_tree_remove(&memory->shadows, address, size);
}

void paged_memory_protect(PagedMemory *memory, GuestAddress address, uint64_t size,
                          unsigned protection) {
    RegionList *list = own_list(memory);
    size_t first = split(list, address), end = split(list, address + size);
    for (size_t i = first; i < end; i++)
        list->items[i].protection = protection;
    for (size_t i = end + 1; i-- > first;)
        join(list, i);
}

void paged_memory_move(PagedMemory *memory, GuestAddress from, GuestAddress to, uint64_t size) {
    RegionList *list = own_list(memory);
    size_t first = split(list, from), end = split(list, from + size);
    VECTOR(Region) moved = {0};
    for (size_t i = first; i < end; i++)
        VECTOR_PUSH(&moved, retained(list->items[i]));
    remove_regions(list, from, size);
    remove_regions(list, to, size);
    for (size_t i = 0; i < moved.count; i++) {
        moved.items[i].start += to - from;
        moved.items[i].end += to - from;
        add_region(list, moved.items[i]);
    }
    VECTOR_FREE(&moved);
    page_tree_move(&memory->pages, from, to, size);
    page_tree_move(&memory->shadows, from, to, size);
}

uint64_t paged_memory_blank_size(const PagedMemory *memory, GuestAddress address, uint64_t size) {
    size_t index = search(memory->regions, address);
    const Region *region = &memory->regions->items[index];
    if (index == memory->regions->count || region->start > address || region->source)
        return 0;
    uint64_t left = region->end - address;
    return page_tree_gap(&memory->pages, address, size < left ? size : left);
}

// x86 page tables cannot forbid reading a page that allows anything else.
static bool allows(unsigned protection, unsigned needed) {
    return needed == PROTECT_READ ? protection != PROTECT_NONE : (protection & needed) == needed;
}

AccessResult paged_memory_find(const PagedMemory *memory, GuestAddress address, unsigned needed,
                               const uint8_t **page) {
    size_t index = search(memory->regions, address);
    const Region *region = &memory->regions->items[index];
    if (index == memory->regions->count || region->start > address)
        return ACCESS_UNMAPPED;
    if (!allows(region->protection, needed))
        return ACCESS_PROTECTED;
    *page = page_tree_find(&memory->pages, address);
    if (!*page) {
        uint64_t offset = region->offset + (page_start(address) - region->start);
        *page = region->source ? region->source->page(region->source, offset) : ZERO_PAGE;
    }
    return *page ? ACCESS_OK : ACCESS_NEEDS_DATA;
}
