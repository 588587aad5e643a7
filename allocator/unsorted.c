// The unsorted bin, where freed chunks and remainders get one chance to be used before being
// sorted.
#include "allocator/bins.h"

enum { MOST_SORTED_PER_CALL = 10000 };

static void check_oldest(Run *run, uint64_t chunk, uint64_t size) {
    uint64_t limit = arena_get(run, ARENA_SYSTEM_BYTES);
    run_check(run, size > CHUNK_HEADER && size <= limit, chunk,
              "malloc(): invalid size (unsorted)");
    uint64_t next = chunk + size;
    uint64_t next_head = chunk_head(run, next);
    run_check(run, next_head >= CHUNK_HEADER && next_head <= limit, next,
              "malloc(): invalid next size (unsorted)");
    run_check(run, (chunk_get(run, next, CHUNK_PREVIOUS_SIZE) & ~(uint64_t)SIZE_FLAGS) == size,
              chunk, "malloc(): mismatching next->prev_size (unsorted)");
    const char *message = "malloc(): unsorted double linked list corrupted";
    run_check(run, chunk_get(run, chunk_get(run, chunk, CHUNK_BK), CHUNK_FD) == chunk, chunk,
              message);
    run_check(run, chunk_get(run, chunk, CHUNK_FD) == bins_head(run, UNSORTED_BIN), chunk, message);
    run_check(run, !(next_head & PREV_INUSE), next,
              "malloc(): invalid next->prev_inuse (unsorted)");
}

// A run of small requests is served from one chunk, so that the blocks lie side by side.
static bool is_last_remainder_for(Run *run, uint64_t chunk, uint64_t whole, uint64_t size) {
    return size < MIN_LARGE_CHUNK &&
           chunk_get(run, chunk, CHUNK_BK) == bins_head(run, UNSORTED_BIN) &&
           chunk == arena_get(run, ARENA_LAST_REMAINDER) && whole > size + MIN_CHUNK;
}

static void note_take(Run *run, uint64_t chunk, uint64_t size, const char *reason) {
    DECIDE(run, TAKE, .bin = BIN_UNSORTED, .index = UNSORTED_BIN, .chunk = chunk, .size = size,
           .text = reason);
}

static uint64_t split_last_remainder(Run *run, uint64_t chunk, uint64_t whole, uint64_t size) {
    uint64_t bin = bins_head(run, UNSORTED_BIN);
    note_take(run, chunk, whole, "last-remainder");
    chunk_set(run, bin, CHUNK_FD, bin);
    bins_put_unsorted(run, chunk + size, whole - size, NULL);
    arena_set(run, ARENA_LAST_REMAINDER, chunk + size);
    chunk_set_head(run, chunk, size | PREV_INUSE | arena_flag(run));
    DECIDE(run, SPLIT, .chunk = chunk, .other = chunk + size, .size = size, .amount = whole - size);
    return chunk;
}

static void remove_oldest(Run *run, uint64_t bin, uint64_t chunk) {
    uint64_t before = chunk_get(run, chunk, CHUNK_BK);
    chunk_set(run, bin, CHUNK_BK, before);
    chunk_set(run, before, CHUNK_FD, bin);
}

uint64_t unsorted_take(Run *run, uint64_t size) {
    uint64_t bin = bins_head(run, UNSORTED_BIN);
    TcacheBin cache = tcache_bin(run, size);
    bool cached = false;
    unsigned sorted = 0;
    for (uint64_t turns = 0; sorted < MOST_SORTED_PER_CALL && run_proceeds(run, &turns);) {
        uint64_t chunk = chunk_get(run, bin, CHUNK_BK);
        if (chunk == bin)
            break;
        uint64_t whole = chunk_size(run, chunk);
        check_oldest(run, chunk, whole);
        if (is_last_remainder_for(run, chunk, whole, size))
            return split_last_remainder(run, chunk, whole, size);
        remove_oldest(run, bin, chunk);
        if (whole != size) {
            bins_sort(run, chunk, whole);
            sorted++;
            continue;
        }
        arena_mark_in_use(run, chunk, size);
        if (!tcache_has_room(run, cache)) {
            note_take(run, chunk, size, "exact");
            return chunk;
        }
        tcache_refill(run, cache, chunk, BIN_UNSORTED);
        cached = true;
    }
    if (cached)
        return tcache_take(run, cache);
    DECIDE(run, MISS, .bin = BIN_UNSORTED, .index = UNSORTED_BIN, .size = size);
    return 0;
}
