// Taking a chunk back: into the tcache, into a fastbin, or merged with its free neighbours.
#include "allocator/bins.h"

// Freeing this much suggests that memory may be worth tidying and giving back.
enum { TIDYING_THRESHOLD = 65536 };

static uint64_t merge_previous(Run *run, uint64_t chunk, uint64_t size, const char *message) {
    uint64_t previous_size = chunk_get(run, chunk, CHUNK_PREVIOUS_SIZE);
    uint64_t previous = chunk - previous_size;
    run_check(run, chunk_size(run, previous) == previous_size, chunk, message);
    bins_unlink(run, previous);
    DECIDE(run, MERGE, .chunk = previous, .other = chunk, .size = previous_size + size,
           .text = "previous");
    return previous;
}

uint64_t chunk_coalesce(Run *run, uint64_t chunk, uint64_t size, bool from_fastbin) {
    uint64_t next = chunk + size;
    uint64_t next_size = chunk_size(run, next);
    if (!chunk_has(run, chunk, PREV_INUSE)) {
        chunk = merge_previous(run, chunk, size,
                               from_fastbin ? "corrupted size vs. prev_size in fastbins"
                                            : "corrupted size vs. prev_size while consolidating");
        size = next - chunk;
    }
    if (next == arena_get(run, ARENA_TOP)) {
        size += next_size;
        chunk_set_head(run, chunk, size | PREV_INUSE);
        arena_set(run, ARENA_TOP, chunk);
        DECIDE(run, MERGE, .chunk = chunk, .other = next, .size = size, .text = "top");
        return size;
    }
    if (chunk_has(run, next + next_size, PREV_INUSE)) {
        chunk_set_head(run, next, chunk_head(run, next) & ~(uint64_t)PREV_INUSE);
    } else {
        bins_unlink(run, next);
        size += next_size;
        DECIDE(run, MERGE, .chunk = chunk, .other = next, .size = size, .text = "next");
    }
    bins_put_unsorted(run, chunk, size, from_fastbin ? NULL : "free(): corrupted unsorted chunks");
    DECIDE(run, PUT, .bin = BIN_UNSORTED, .index = UNSORTED_BIN, .chunk = chunk, .size = size);
    return size;
}

static void check_in_use(Run *run, uint64_t chunk, uint64_t size) {
    uint64_t top = arena_get(run, ARENA_TOP);
    uint64_t next = chunk + size;
    run_check(run, chunk != top, chunk, "double free or corruption (top)");
    if (arena_is_contiguous(run))
        run_check(run, next < top + chunk_size(run, top), chunk, "double free or corruption (out)");
    run_check(run, chunk_has(run, next, PREV_INUSE), chunk, "double free or corruption (!prev)");
    run_check(run, arena_could_hold(run, chunk_head(run, next)), next,
              "free(): invalid next size (normal)");
}

static void tidy(Run *run) {
    fastbin_consolidate_if_used(run, "large-free");
    if (!arena_is_main(run))
        subheap_trim(run);
    else if (chunk_size(run, arena_get(run, ARENA_TOP)) >=
             run_parameter(run, PARAMETER_TRIM_THRESHOLD))
        top_trim(run, run_parameter(run, PARAMETER_TOP_PAD));
}

void chunk_release(Run *run, uint64_t chunk, bool internal) {
    uint64_t size = chunk_size(run, chunk);
    run_check(run, chunk_could_exist(chunk, size), chunk, "free(): invalid pointer");
    run_check(run, size >= MIN_CHUNK && chunk_aligned(size), chunk, "free(): invalid size");
    if (tcache_release(run, chunk, size))
        return;
    if (size <= run_get(run, VARIABLE_MAX_FAST)) {
        fastbin_release(run, chunk, size, internal);
    } else if (chunk_has(run, chunk, IS_MMAPPED)) {
        mapped_chunk_destroy(run, chunk);
    } else {
        check_in_use(run, chunk, size);
        chunk_perturb(run, chunk, size - CHUNK_HEADER, false);
        if (chunk_coalesce(run, chunk, size, false) >= TIDYING_THRESHOLD)
            tidy(run);
    }
}
