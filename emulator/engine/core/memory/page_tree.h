// A sparse map from guest pages to frames of bytes. Copies share nodes and frames until one side
// writes, so copying takes constant time. Only the low 48 bits of an address count.
#ifndef MEMWALK_ENGINE_CORE_MEMORY_PAGE_TREE_H
#define MEMWALK_ENGINE_CORE_MEMORY_PAGE_TREE_H

#include <stddef.h>

#include "emulator/engine/registers.h"

typedef struct PageNode PageNode;

typedef struct {
    PageNode *root;
    size_t frame_size;
    uint64_t *bytes_used; // By this tree and all its copies.
} PageTree;

PageTree page_tree_copy(const PageTree *tree);
void page_tree_clear(PageTree *tree);

// NULL if the page has no frame.
const uint8_t *page_tree_find(const PageTree *tree, GuestAddress address);
// How many of the `size` bytes from `address` come before the first page that has a frame.
uint64_t page_tree_gap(const PageTree *tree, GuestAddress address, uint64_t size);
// Returns a frame that nothing shares; a new one starts as `initial`, or as zeros if that is NULL.
// Returns NULL if making one would take `bytes_used` past `limit`.
uint8_t *page_tree_own(PageTree *tree, GuestAddress address, const uint8_t *initial,
                       uint64_t limit);
// Makes every page of the range share a frame that is in the tree already.
void page_tree_fill(PageTree *tree, GuestAddress address, uint64_t size, const uint8_t *frame);

// These take time in proportion to the frames in the range, not to its size.
void page_tree_remove(PageTree *tree, GuestAddress address, uint64_t size);
void page_tree_move(PageTree *tree, GuestAddress from, GuestAddress to, uint64_t size);

#endif
