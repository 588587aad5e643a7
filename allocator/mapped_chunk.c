// Chunks with a mapping to themselves. Their first word says how far into the mapping they start.
#include "allocator/arena.h"

enum { MOST_MMAP_THRESHOLD = SUBHEAP_SPAN / 2 };

// Returns the new count.
static int32_t count_mappings(Run *run, int32_t change) {
    uint32_t count = (uint32_t)run_int_parameter(run, PARAMETER_MAPPINGS) + (uint32_t)change;
    run_store_bytes(run, run_parameter_address(run, PARAMETER_MAPPINGS), count, 4);
    return (int32_t)count;
}

static void count_bytes(Run *run, uint64_t change) {
    uint64_t bytes = run_add(run, run_parameter_address(run, PARAMETER_MAPPED_BYTES), change);
    run_raise_peak(run, run_parameter_address(run, PARAMETER_PEAK_MAPPED_BYTES), bytes);
}

uint64_t mapped_chunk_create(Run *run, uint64_t size) {
    // No chunk follows to lend its first word, so that word is added.
    uint64_t length = layout_align_up(size + WORD, HEAP_PAGE_SIZE);
    uint64_t chunk = run_map(run, 0, length, KERNEL_READ_WRITE, 0);
    if (!chunk)
        return 0;
    chunk_set(run, chunk, CHUNK_PREVIOUS_SIZE, 0);
    chunk_set_head(run, chunk, length | IS_MMAPPED);
    int32_t count = count_mappings(run, 1);
    if (count > run_int_parameter(run, PARAMETER_PEAK_MAPPINGS))
        run_store_bytes(run, run_parameter_address(run, PARAMETER_PEAK_MAPPINGS), (uint32_t)count,
                        4);
    count_bytes(run, length);
    DECIDE(run, MMAP, .chunk = chunk, .size = length,
           .amount = run_parameter(run, PARAMETER_MMAP_THRESHOLD));
    return chunk;
}

typedef struct {
    uint64_t start;
    uint64_t length;
} Extent;

static Extent checked_mapping(Run *run, uint64_t chunk, const char *message) {
    uint64_t lead = chunk_get(run, chunk, CHUNK_PREVIOUS_SIZE);
    Extent mapping = {chunk - lead, lead + chunk_size(run, chunk)};
    run_check(run, (mapping.start | mapping.length) % HEAP_PAGE_SIZE == 0, chunk, message);
    // Data lies at the alignment that was asked for, which is a power of two.
    uint64_t offset = (chunk + CHUNK_HEADER) % HEAP_PAGE_SIZE;
    run_check(run, !(offset & (offset - 1)), chunk, message);
    return mapping;
}

void mapped_chunk_destroy(Run *run, uint64_t chunk) {
    Extent mapping = checked_mapping(run, chunk, "munmap_chunk(): invalid pointer");
    count_mappings(run, -1);
    run_add(run, run_parameter_address(run, PARAMETER_MAPPED_BYTES), -mapping.length);
    run_unmap(run, mapping.start, mapping.length);
    DECIDE(run, MUNMAP, .chunk = chunk, .size = mapping.length);
}

uint64_t mapped_chunk_resize(Run *run, uint64_t chunk, uint64_t size) {
    Extent mapping = checked_mapping(run, chunk, "mremap_chunk(): invalid pointer");
    uint64_t lead = chunk - mapping.start;
    uint64_t length = layout_align_up(size + lead + WORD, HEAP_PAGE_SIZE);
    if (length == mapping.length) {
        DECIDE(run, FITS, .chunk = chunk, .size = length - lead);
        return chunk;
    }
    uint64_t arguments[6] = {mapping.start, mapping.length, length, KERNEL_MAY_MOVE};
    int64_t start = run_system_call(run, ALLOCATOR_MREMAP, arguments);
    if (start < 0) {
        DECIDE(run, REFUSED, .text = "mremap");
        return 0;
    }
    uint64_t moved = (uint64_t)start + lead;
    run_check(run, chunk_get(run, moved, CHUNK_PREVIOUS_SIZE) == lead, moved,
              ASSERTION("mremap_chunk", "prev_size (p) == offset"));
    chunk_set_head(run, moved, (length - lead) | IS_MMAPPED);
    count_bytes(run, length - mapping.length);
    DECIDE(run, MREMAP, .chunk = chunk, .other = moved, .size = length);
    return moved;
}

void mapped_chunk_raise_threshold(Run *run, uint64_t chunk) {
    uint64_t head = chunk_head(run, chunk);
    uint64_t threshold = run_parameter(run, PARAMETER_MMAP_THRESHOLD);
    if (run_int_parameter(run, PARAMETER_THRESHOLDS_FIXED) || head <= threshold ||
        head > MOST_MMAP_THRESHOLD)
        return;
    uint64_t size = chunk_size(run, chunk);
    run_store(run, run_parameter_address(run, PARAMETER_MMAP_THRESHOLD), size);
    run_store(run, run_parameter_address(run, PARAMETER_TRIM_THRESHOLD), 2 * size);
    if (size != threshold)
        DECIDE(run, THRESHOLD, .size = size, .amount = threshold);
}
