#include "allocator/layout.h"

static const HeapLayout wide = {
    .word = 8,
    .fastbins = ARENA_FASTBINS,
    .fastbin_count = FASTBIN_COUNT,
    .top = ARENA_TOP,
    .bins = ARENA_BINS,
    .next_arena = ARENA_NEXT,
    .arena_size = ARENA_SIZE,
    .mmap_threshold = PARAMETER_MMAP_THRESHOLD,
    .first_break = PARAMETER_FIRST_BREAK,
    .tcache_capacity = PARAMETER_TCACHE_CAPACITY,
    .narrow_bin_base = 48,
    .last_narrow_bin = 96,
    .subheap_header = SUBHEAP_HEADER,
    .subheap_span = SUBHEAP_SPAN,
};

static const HeapLayout narrow = {
    .word = 4,
    .fastbins = 12,
    .fastbin_count = 11,
    .top = 56,
    .bins = 64,
    .next_arena = 1096,
    .arena_size = 1116,
    .mmap_threshold = 8,
    .first_break = 56,
    .tcache_capacity = 68,
    .narrow_bin_base = 49,
    .last_narrow_bin = 94,
    .subheap_header = 24,
    .subheap_span = 1 << 20,
};

const HeapLayout *layout_for_word(unsigned word) {
    static const HeapLayout *const layouts[] = {&narrow, &wide};
    return layouts[word / 8];
}

// Large bins come in groups, and each group's bins are wider than the last's.
static unsigned large_bin_index(const HeapLayout *layout, uint64_t size) {
    const struct {
        unsigned shift, last_step, base;
    } groups[] = {
        {6, layout->last_narrow_bin - layout->narrow_bin_base, layout->narrow_bin_base},
        {9, 20, 91},
        {12, 10, 110},
        {15, 4, 119},
        {18, 2, 124},
    };
    for (unsigned i = 0; i < sizeof groups / sizeof *groups; i++)
        if (size >> groups[i].shift <= groups[i].last_step)
            return groups[i].base + (unsigned)(size >> groups[i].shift);
    return BIN_COUNT - 2;
}

unsigned layout_bin_index(const HeapLayout *layout, uint64_t size) {
    // With 4-byte words the least chunk is 16 bytes, and it must still miss the unsorted bin.
    uint64_t small = size / CHUNK_ALIGNMENT + (layout->word == 4);
    return small < FIRST_LARGE_BIN ? (unsigned)small : large_bin_index(layout, size);
}
