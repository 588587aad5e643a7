// An address space kept outside Unicorn, which slows down and then aborts as mappings multiply.
//
// Regions say what is mapped. A page gets host memory when it is first reached, inside a window:
// an aligned run of pages that is contiguous on the host, so that one Unicorn mapping can cover it.
#ifndef MEMWALK_ENGINE_UNICORN_SPACE_H
#define MEMWALK_ENGINE_UNICORN_SPACE_H

#include "emulator/engine/backend.h"
#include "emulator/support/ordered_map.h"

enum { SPACE_WINDOW_PAGES = 64, SPACE_WINDOW_SIZE = SPACE_WINDOW_PAGES * GUEST_PAGE_SIZE };

typedef struct {
    EngineBackend *backend;
    OrderedMap regions;
    OrderedMap windows;
} Space;

typedef struct {
    AccessResult result;
    uint8_t *bytes; // At the address asked for, and good to the end of its page.
    unsigned protection;
} SpacePage;

Space space_create(EngineBackend *backend);
// Pages that still equal their source, or are still zero, take no memory in the copy.
Space space_copy(const Space *space);
void space_clear(Space *space);

void space_map(Space *space, GuestAddress address, uint64_t size, unsigned protection,
               PageSource *source, uint64_t offset);
void space_unmap(Space *space, GuestAddress address, uint64_t size);
void space_protect(Space *space, GuestAddress address, uint64_t size, unsigned protection);
void space_move(Space *space, GuestAddress from, GuestAddress to, uint64_t size);

// `needed` is a PROTECT_ bit, or PROTECT_NONE to ignore protection.
SpacePage space_reach(Space *space, GuestAddress address, unsigned needed);

#endif
