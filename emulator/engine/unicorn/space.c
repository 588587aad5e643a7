#include "emulator/engine/unicorn/space.h"

#include <stdlib.h>
#include <string.h>

#include "emulator/support/memory.h"

typedef struct {
    GuestAddress start;
    GuestAddress end;
    unsigned protection;
    PageSource *source;
    uint64_t offset;
} Region;

typedef struct {
    uint8_t *bytes;
    uint64_t filled; // One bit per page.
} Window;

static const uint8_t zero_page[GUEST_PAGE_SIZE];

static GuestAddress window_start(GuestAddress address) {
    return address - address % SPACE_WINDOW_SIZE;
}

static uint64_t page_bit(GuestAddress address) {
    return UINT64_C(1) << (address % SPACE_WINDOW_SIZE / GUEST_PAGE_SIZE);
}

static const Region *region_at(const Space *space, GuestAddress address) {
    const Region *region = ordered_map_at_or_below(&space->regions, address, NULL);
    return region && address < region->end ? region : NULL;
}

// Finds the first region that starts at or above `from` and below `end`.
static bool next_region(const Space *space, GuestAddress from, GuestAddress end, Region *region) {
    const Region *found = ordered_map_at_or_above(&space->regions, from, NULL);
    if (!found || found->start >= end)
        return false;
    *region = *found;
    return true;
}

static void add_region(Space *space, Region region) {
    if (region.source)
        region.source->references++;
    *(Region *)ordered_map_put(&space->regions, region.start) = region;
}

static void split_at(Space *space, GuestAddress address) {
    const Region *found = region_at(space, address);
    if (!found || found->start == address)
        return;
    Region upper = *found;
    ((Region *)ordered_map_put(&space->regions, upper.start))->end = address;
    upper.offset += address - upper.start;
    upper.start = address;
    add_region(space, upper);
}

static const uint8_t *backing_page(const Region *region, GuestAddress page) {
    if (!region->source)
        return zero_page;
    return region->source->page(region->source, region->offset + (page - region->start));
}

static uint8_t *filled_bytes(const Space *space, GuestAddress address) {
    const Window *window = ordered_map_get(&space->windows, window_start(address));
    if (!window || !(window->filled & page_bit(address)))
        return NULL;
    return window->bytes + address % SPACE_WINDOW_SIZE;
}

// Moves `page` up to the next filled page below `end`, and returns its bytes.
static const uint8_t *next_filled(const Space *space, GuestAddress *page, GuestAddress end) {
    GuestAddress start;
    while (*page < end && ordered_map_at_or_above(&space->windows, window_start(*page), &start)) {
        if (start > *page)
            *page = start;
        const uint8_t *bytes = *page < end ? filled_bytes(space, *page) : NULL;
        if (bytes)
            return bytes;
        *page += GUEST_PAGE_SIZE;
    }
    return NULL;
}

static void fill_page(Space *space, GuestAddress page, const uint8_t *bytes) {
    Window *window = ordered_map_put(&space->windows, window_start(page));
    if (!window->bytes)
        window->bytes = memory_resize(NULL, SPACE_WINDOW_PAGES, GUEST_PAGE_SIZE);
    memcpy(window->bytes + page % SPACE_WINDOW_SIZE, bytes, GUEST_PAGE_SIZE);
    window->filled |= page_bit(page);
    space->backend->memory_used += GUEST_PAGE_SIZE;
}

static void drop_page(Space *space, GuestAddress page) {
    Window *window = ordered_map_put(&space->windows, window_start(page));
    window->filled &= ~page_bit(page);
    space->backend->memory_used -= GUEST_PAGE_SIZE;
    if (window->filled)
        return;
    free(window->bytes);
    ordered_map_remove(&space->windows, window_start(page));
}

static void copy_region(Space *to, const Space *from, const Region *region, uint64_t shift) {
    Region copy = *region;
    copy.start += shift;
    copy.end += shift;
    add_region(to, copy);
    const uint8_t *bytes;
    for (GuestAddress page = region->start; (bytes = next_filled(from, &page, region->end));
         page += GUEST_PAGE_SIZE) {
        const uint8_t *backing = backing_page(region, page);
        if (!backing || memcmp(bytes, backing, GUEST_PAGE_SIZE) != 0)
            fill_page(to, page + shift, bytes);
    }
}

Space space_create(EngineBackend *backend) {
    return (Space){
        .backend = backend,
        .regions = {.record_size = sizeof(Region)},
        .windows = {.record_size = sizeof(Window)},
    };
}

Space space_copy(const Space *space) {
    Space copy = space_create(space->backend);
    for (Region region = {0}; next_region(space, region.end, UINT64_MAX, &region);)
        copy_region(&copy, space, &region, 0);
    return copy;
}

void space_clear(Space *space) {
    space_unmap(space, 0, UINT64_MAX);
    ordered_map_clear(&space->regions);
    ordered_map_clear(&space->windows);
}

void space_map(Space *space, GuestAddress address, uint64_t size, unsigned protection,
               PageSource *source, uint64_t offset) {
    // The mapping being replaced may hold the only other reference.
    if (source)
        source->references++;
    space_unmap(space, address, size);
    *(Region *)ordered_map_put(&space->regions, address) =
        (Region){address, address + size, protection, source, offset};
}

void space_unmap(Space *space, GuestAddress address, uint64_t size) {
    GuestAddress end = address + size;
    split_at(space, address);
    split_at(space, end);
    for (GuestAddress page = address; next_filled(space, &page, end); page += GUEST_PAGE_SIZE)
        drop_page(space, page);
    for (Region region; next_region(space, address, end, &region);) {
        ordered_map_remove(&space->regions, region.start);
        if (region.source && --region.source->references == 0)
            region.source->destroy(region.source);
    }
}

void space_protect(Space *space, GuestAddress address, uint64_t size, unsigned protection) {
    split_at(space, address);
    split_at(space, address + size);
    for (Region region = {.end = address}; next_region(space, region.end, address + size, &region);)
        ((Region *)ordered_map_put(&space->regions, region.start))->protection = protection;
}

void space_move(Space *space, GuestAddress from, GuestAddress to, uint64_t size) {
    space_unmap(space, to, size);
    split_at(space, from);
    split_at(space, from + size);
    for (Region region = {.end = from}; next_region(space, region.end, from + size, &region);)
        copy_region(space, space, &region, to - from);
    space_unmap(space, from, size);
}

static AccessResult load_page(Space *space, const Region *region, GuestAddress page) {
    const EngineBackend *backend = space->backend;
    if (backend->memory_used + GUEST_PAGE_SIZE > backend->memory_limit)
        return ACCESS_OUT_OF_MEMORY;
    const uint8_t *backing = backing_page(region, page);
    if (!backing)
        return ACCESS_NEEDS_DATA;
    fill_page(space, page, backing);
    return ACCESS_OK;
}

SpacePage space_reach(Space *space, GuestAddress address, unsigned needed) {
    const Region *region = region_at(space, address);
    if (!region)
        return (SpacePage){.result = ACCESS_UNMAPPED};
    // x86 page tables cannot deny reading while allowing anything else.
    SpacePage page = {.protection = region->protection ? region->protection | PROTECT_READ : 0};
    if ((page.protection & needed) != needed)
        page.result = ACCESS_PROTECTED;
    else if (!filled_bytes(space, address))
        page.result = load_page(space, region, address - address % GUEST_PAGE_SIZE);
    if (page.result == ACCESS_OK)
        page.bytes = filled_bytes(space, address);
    return page;
}
