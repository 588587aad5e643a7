// What is mapped where, and what it holds. A page gets a frame only once it is written; until then
// it reads from its region's source, or as zeros. Copies share everything until one side writes.
#ifndef MEMWALK_ENGINE_CORE_MEMORY_PAGED_MEMORY_H
#define MEMWALK_ENGINE_CORE_MEMORY_PAGED_MEMORY_H

#include "emulator/engine/core/memory/page_tree.h"
#include "emulator/engine/engine.h"

// A shadow frame has a page of unset bits, then a page with an origin for each aligned four bytes.
enum { SHADOW_ORIGINS = GUEST_PAGE_SIZE, SHADOW_FRAME_SIZE = 2 * GUEST_PAGE_SIZE };

typedef struct RegionList RegionList;

typedef struct {
    RegionList *regions;
    PageTree pages;
    PageTree shadows; // The tracker's.
} PagedMemory;

PagedMemory paged_memory_create(uint64_t *bytes_used);
PagedMemory paged_memory_copy(const PagedMemory *memory);
void paged_memory_destroy(PagedMemory *memory);

// As in engine.h.
void paged_memory_map(PagedMemory *memory, GuestAddress address, uint64_t size, unsigned protection,
                      PageSource *source, uint64_t offset);
void paged_memory_unmap(PagedMemory *memory, GuestAddress address, uint64_t size);
void paged_memory_protect(PagedMemory *memory, GuestAddress address, uint64_t size,
                          unsigned protection);
void paged_memory_move(PagedMemory *memory, GuestAddress from, GuestAddress to, uint64_t size);

// Finds the present bytes of the page that holds `address`. `needed` is a PROTECT_ bit, or none.
AccessResult paged_memory_find(const PagedMemory *memory, GuestAddress address, unsigned needed,
                               const uint8_t **page);
// See lending_blank_size.
uint64_t paged_memory_blank_size(const PagedMemory *memory, GuestAddress address, uint64_t size);

#endif
