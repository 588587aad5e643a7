#include "emulator/engine/core/memory/page_tree.h"

#include <stdlib.h>
#include <string.h>

#include "emulator/engine/core/memory/tlb.h"
#include "emulator/support/memory.h"

// Narrow nodes keep the copy that follows each checkpoint small.
enum { LEVEL_BITS = 6, FANOUT = 1 << LEVEL_BITS, ROOT_LEVEL = 6 };

// At level 0 the contents are a frame's bytes, and above that FANOUT children.
struct PageNode {
    uint64_t references;
    PageNode *children[];
};

static uint64_t page_number(GuestAddress address) {
    return address >> PAGE_BITS & ((1ULL << LEVEL_BITS * ROOT_LEVEL) - 1);
}

static size_t child_index(uint64_t page, unsigned level) {
    return page >> LEVEL_BITS * (level - 1) & (FANOUT - 1);
}

static uint64_t pages_under(unsigned level) {
    return 1ULL << LEVEL_BITS * level;
}

static size_t contents_size(const PageTree *tree, unsigned level) {
    return level ? FANOUT * sizeof(PageNode *) : tree->frame_size;
}

static PageNode *retain(PageNode *node) {
    if (node)
        node->references++;
    return node;
}

static void release(PageTree *tree, PageNode *node, unsigned level) {
    if (!node || --node->references)
        return;
    for (size_t i = 0; level && i < FANOUT; i++)
        if (node->children[i])
            release(tree, node->children[i], level - 1);
    *tree->bytes_used -= contents_size(tree, level);
    free(node);
}

static PageNode *new_node(PageTree *tree, unsigned level, const void *contents) {
    size_t size = contents_size(tree, level);
    PageNode *node = memory_resize(NULL, 1, sizeof *node + size);
    node->references = 1;
    if (contents)
        memcpy(node->children, contents, size);
    else
        memset(node->children, 0, size);
    *tree->bytes_used += size;
    return node;
}

static PageNode *own_node(PageTree *tree, PageNode **link, unsigned level) {
    PageNode *shared = *link;
    if (shared && shared->references == 1)
        return shared;
    *link = new_node(tree, level, shared ? shared->children : NULL);
    if (shared) {
        for (size_t i = 0; level && i < FANOUT; i++)
            retain(shared->children[i]);
        shared->references--;
    }
    return *link;
}

static PageNode **own_path(PageTree *tree, uint64_t page) {
    PageNode **link = &tree->root;
    for (unsigned level = ROOT_LEVEL; level; level--)
        link = &own_node(tree, link, level)->children[child_index(page, level)];
    return link;
}

PageTree page_tree_copy(const PageTree *tree) {
    retain(tree->root);
    return *tree;
}

void page_tree_clear(PageTree *tree) {
    release(tree, tree->root, ROOT_LEVEL);
    tree->root = NULL;
}

const uint8_t *page_tree_find(const PageTree *tree, GuestAddress address) {
    uint64_t page = page_number(address);
    const PageNode *node = tree->root;
    for (unsigned level = ROOT_LEVEL; node && level; level--)
        node = node->children[child_index(page, level)];
    return node ? (const uint8_t *)node->children : NULL;
}

uint64_t page_tree_gap(const PageTree *tree, GuestAddress address, uint64_t size) {
    uint64_t gap = 0;
    while (gap < size) {
        const PageNode *node = tree->root;
        unsigned level = ROOT_LEVEL;
        for (; node && level; level--)
            node = node->children[child_index(page_number(address + gap), level)];
        if (node)
            return gap;
        uint64_t span = pages_under(level) << PAGE_BITS;
        gap += span - (address + gap) % span;
    }
    return size;
}

uint8_t *page_tree_own(PageTree *tree, GuestAddress address, const uint8_t *initial,
                       uint64_t limit) {
    PageNode **link = own_path(tree, page_number(address));
    bool owned = *link && (*link)->references == 1;
    if (!owned && *tree->bytes_used + tree->frame_size > limit)
        return NULL;
    if (!*link)
        *link = new_node(tree, 0, initial);
    return (uint8_t *)own_node(tree, link, 0)->children;
}

static void put_frame(PageTree *tree, uint64_t page, PageNode *frame) {
    retain(frame);
    PageNode **link = own_path(tree, page);
    release(tree, *link, 0);
    *link = frame;
}

typedef struct {
    uint64_t first, end;
} PageRange;

static PageRange page_range(GuestAddress address, uint64_t size) {
    return (PageRange){page_number(address), page_number(address) + (size >> PAGE_BITS)};
}

static bool overlaps(PageRange range, uint64_t first, unsigned level) {
    return first < range.end && range.first < first + pages_under(level);
}

static bool is_within(PageRange range, uint64_t first, unsigned level) {
    return range.first <= first && first + pages_under(level) <= range.end;
}

static void remove_under(PageTree *tree, PageNode **link, unsigned level, uint64_t first,
                         PageRange range) {
    if (!*link || !overlaps(range, first, level))
        return;
    bool keep = false;
    if (level && !is_within(range, first, level)) {
        PageNode *node = own_node(tree, link, level);
        for (size_t i = 0; i < FANOUT; i++) {
            if (node->children[i])
                remove_under(tree, &node->children[i], level - 1,
                             first + i * pages_under(level - 1), range);
            keep |= node->children[i] != NULL;
        }
    }
    if (!keep) {
        release(tree, *link, level);
        *link = NULL;
    }
}

void page_tree_remove(PageTree *tree, GuestAddress address, uint64_t size) {
    remove_under(tree, &tree->root, ROOT_LEVEL, 0, page_range(address, size));
}

// `uniform` holds, for each level, a node whose pages all share the frame.
static void fill_under(PageTree *tree, PageNode **link, unsigned level, uint64_t first,
                       PageRange range, PageNode *const *uniform) {
    if (!overlaps(range, first, level))
        return;
    if (!level || is_within(range, first, level)) {
        retain(uniform[level]);
        release(tree, *link, level);
        *link = uniform[level];
        return;
    }
    PageNode *node = own_node(tree, link, level);
    for (size_t i = 0; i < FANOUT; i++)
        fill_under(tree, &node->children[i], level - 1, first + i * pages_under(level - 1), range,
                   uniform);
}

void page_tree_fill(PageTree *tree, GuestAddress address, uint64_t size, const uint8_t *frame) {
    PageNode *uniform[ROOT_LEVEL + 1] = {
        retain((PageNode *)(frame - offsetof(PageNode, children)))};
    for (unsigned level = 1; level <= ROOT_LEVEL && pages_under(level) <= size >> PAGE_BITS;
         level++) {
        uniform[level] = new_node(tree, level, NULL);
        for (size_t i = 0; i < FANOUT; i++)
            uniform[level]->children[i] = retain(uniform[level - 1]);
    }
    fill_under(tree, &tree->root, ROOT_LEVEL, 0, page_range(address, size), uniform);
    for (unsigned level = 0; level <= ROOT_LEVEL; level++)
        release(tree, uniform[level], level);
}

static void share_under(PageTree *tree, PageNode *node, unsigned level, uint64_t first,
                        PageRange range, uint64_t destination) {
    if (!node || !overlaps(range, first, level))
        return;
    if (!level)
        put_frame(tree, destination + (first - range.first), node);
    for (size_t i = 0; level && i < FANOUT; i++)
        share_under(tree, node->children[i], level - 1, first + i * pages_under(level - 1), range,
                    destination);
}

void page_tree_move(PageTree *tree, GuestAddress from, GuestAddress to, uint64_t size) {
    PageTree before = page_tree_copy(tree);
    page_tree_remove(tree, from, size);
    page_tree_remove(tree, to, size);
    share_under(tree, before.root, ROOT_LEVEL, 0, page_range(from, size), page_number(to));
    page_tree_clear(&before);
}
