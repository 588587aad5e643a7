// Where glibc 2.36 keeps things, for words of 8 or 4 bytes, and which bin holds which size.
//
// A chunk is two header words and then the data that malloc returns. The first word holds the size
// of the chunk before, while that one is free. The second holds its own size and three flags. A
// free chunk keeps its list's links in its data. A bin's head is a pair of links in the arena,
// addressed as if it were a chunk. A subheap is an aligned mapping that holds chunks of a thread's
// arena.
#ifndef MEMWALK_ALLOCATOR_LAYOUT_H
#define MEMWALK_ALLOCATOR_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum { PREV_INUSE = 1, IS_MMAPPED = 2, NON_MAIN_ARENA = 4, SIZE_FLAGS = 7 };

enum {
    CHUNK_ALIGNMENT = 16,
    HEAP_PAGE_SIZE = 4096,
    TCACHE_BIN_COUNT = 64,
    TCACHE_HEADS_OFFSET = 2 * TCACHE_BIN_COUNT, // They follow a 16-bit count for each bin.
    UNSORTED_BIN = 1,
    FIRST_LARGE_BIN = 64,
    BIN_COUNT = 128,
    SAFE_LINK_SHIFT = 12,
};

// Each of these is a word's position in its structure.
typedef enum {
    CHUNK_PREVIOUS_SIZE,
    CHUNK_SIZE_FIELD,
    CHUNK_FD,
    CHUNK_BK,
    CHUNK_FD_NEXTSIZE,
    CHUNK_BK_NEXTSIZE,
} ChunkField;

typedef enum {
    SUBHEAP_ARENA,
    SUBHEAP_PREVIOUS,
    SUBHEAP_SIZE,
    SUBHEAP_ACCESSIBLE,
    SUBHEAP_PAGE_SIZE,
} SubheapField;

// Byte offsets, in the arena and in the parameters (`mp_`), and sizes.
typedef struct {
    unsigned word;
    unsigned fastbins, fastbin_count, top, bins, next_arena, arena_size;
    unsigned mmap_threshold, first_break, tcache_capacity;
    unsigned narrow_bin_base, last_narrow_bin; // Of the large bins that are 64 bytes wide.
    unsigned subheap_header;
    uint64_t subheap_span;
} HeapLayout;

enum {
    ARENA_FLAGS = 4,
    ARENA_HAS_FAST_CHUNKS = 8,
    ARENA_FASTBINS = 16,
    ARENA_TOP = 96,
    ARENA_LAST_REMAINDER = 104,
    ARENA_BINS = 112,
    ARENA_BINMAP = 2144,
    ARENA_NEXT = 2160,
    ARENA_NEXT_FREE = 2168,
    ARENA_THREADS = 2176,
    ARENA_SYSTEM_BYTES = 2184,
    ARENA_PEAK_BYTES = 2192,
    ARENA_SIZE = 2200,
    FASTBIN_COUNT = 10,
    SUBHEAP_HEADER = 48,
    SUBHEAP_SPAN = 64 << 20,
};

enum {
    PARAMETER_TRIM_THRESHOLD = 0,
    PARAMETER_TOP_PAD = 8,
    PARAMETER_MMAP_THRESHOLD = 16,
    PARAMETER_ARENA_TEST = 24,
    PARAMETER_ARENA_MAX = 32,
    PARAMETER_MAPPINGS = 60, // This and the next three are 32 bits wide.
    PARAMETER_MAPPING_LIMIT = 64,
    PARAMETER_PEAK_MAPPINGS = 68,
    PARAMETER_THRESHOLDS_FIXED = 72,
    PARAMETER_MAPPED_BYTES = 80,
    PARAMETER_PEAK_MAPPED_BYTES = 88,
    PARAMETER_FIRST_BREAK = 96,
    PARAMETER_TCACHE_BINS = 104,
    PARAMETER_TCACHE_CAPACITY = 120,
    PARAMETERS_SIZE = 136,
};

const HeapLayout *layout_for_word(unsigned word);
unsigned layout_bin_index(const HeapLayout *layout, uint64_t size);

// The one chunk size that a fastbin, or else a bin of the tcache, holds.
static inline uint64_t layout_stack_size(const HeapLayout *layout, bool fast, unsigned index) {
    return 4 * layout->word + (uint64_t)index * (fast ? 2 * layout->word : CHUNK_ALIGNMENT);
}

static inline uint64_t layout_align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

// Hides a link of the tcache or a fastbin that is stored at `address`, or reveals it again.
static inline uint64_t layout_safe_link(uint64_t address, uint64_t link) {
    return (address >> SAFE_LINK_SHIFT) ^ link;
}

#endif
