// What is mapped where, and what it holds. A page gets a frame only once it is written; until then
// it reads from its region's source, or as zeros. Copies share everything until one side writes.
#ifndef MEMWALK_ENGINE_CORE_MEMORY_ADDRESS_SPACE_H
#define MEMWALK_ENGINE_CORE_MEMORY_ADDRESS_SPACE_H

#include "emulator/engine/core/memory/page_tree.h"
#include "emulator/engine/engine.h"

// A shadow frame has a page of unset bits, then a page with an origin for each aligned four bytes.
enum { SHADOW_ORIGINS = GUEST_PAGE_SIZE, SHADOW_FRAME_SIZE = 2 * GUEST_PAGE_SIZE };

typedef struct RegionList RegionList;

typedef struct {
    RegionList *regions;
    PageTree pages;
    PageTree shadows; // The tracker's.
} AddressSpace;

AddressSpace address_space_create(uint64_t *bytes_used);
AddressSpace address_space_copy(const AddressSpace *space);
void address_space_destroy(AddressSpace *space);

// As in engine.h.
void address_space_map(AddressSpace *space, GuestAddress address, uint64_t size,
                       unsigned protection, PageSource *source, uint64_t offset);
void address_space_unmap(AddressSpace *space, GuestAddress address, uint64_t size);
void address_space_protect(AddressSpace *space, GuestAddress address, uint64_t size,
                           unsigned protection);
void address_space_move(AddressSpace *space, GuestAddress from, GuestAddress to, uint64_t size);

// Finds the present bytes of the page that holds `address`. `needed` is a PROTECT_ bit, or none.
AccessResult address_space_find(const AddressSpace *space, GuestAddress address, unsigned needed,
                                const uint8_t **page);

#endif
