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
    .subheap_header = 24,
    .subheap_span = 1 << 20,
};

const HeapLayout *layout_for_word(unsigned word) {
    return word == 8 ? &wide : &narrow;
}

// Large bins come in groups, and each group's bins are wider than the last's.
static unsigned large_bin_index(unsigned word, uint64_t size) {
    const struct {
        unsigned shift, last_step, base;
    } groups[] = {
        {6, word == 8 ? 48 : 45, word == 8 ? 48 : 49},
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
    return small < FIRST_LARGE_BIN ? (unsigned)small : large_bin_index(layout->word, size);
}

uint64_t layout_bin_size(const HeapLayout *layout, unsigned index) {
    uint64_t low = 0;
    uint64_t high = 1 << 20; // The last bin starts below this.
    while (high - low > CHUNK_ALIGNMENT) {
        uint64_t middle = (low + high) / 2;
        if (layout_bin_index(layout, middle) < index)
            low = middle;
        else
            high = middle;
    }
    return high;
}
