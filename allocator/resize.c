// realloc within an arena: in place if the chunk or the space after it allows, or else by moving.
#include "allocator/bins.h"

// Makes a chunk of `size` bytes out of `whole`, and frees what is left if that makes a chunk.
static uint64_t keep_front(Run *run, uint64_t chunk, uint64_t whole, uint64_t size) {
    run_check(run, whole >= size, chunk,
              ASSERTION("_int_realloc", "(unsigned long) (newsize) >= (unsigned long) (nb)"));
    uint64_t rest = whole - size;
    if (rest < MIN_CHUNK) {
        chunk_set_size(run, chunk, whole | arena_flag(run));
        chunk_add_flag(run, chunk + whole, PREV_INUSE);
        return chunk;
    }
    chunk_set_size(run, chunk, size | arena_flag(run));
    chunk_set_head(run, chunk + size, rest | PREV_INUSE | arena_flag(run));
    chunk_add_flag(run, chunk + whole, PREV_INUSE);
    DECIDE(run, CUT_OFF, .chunk = chunk + size, .other = chunk, .size = rest, .text = "back");
    chunk_release(run, chunk + size, true);
    return chunk;
}

static uint64_t grow_into_top(Run *run, uint64_t chunk, uint64_t whole, uint64_t size) {
    chunk_set_size(run, chunk, size | arena_flag(run));
    arena_set(run, ARENA_TOP, chunk + size);
    chunk_set_head(run, chunk + size, (whole - size) | PREV_INUSE);
    DECIDE(run, GROW, .chunk = chunk, .other = chunk + size, .size = size, .text = "top");
    return chunk;
}

static uint64_t move(Run *run, uint64_t chunk, uint64_t old_size, uint64_t size) {
    uint64_t next = chunk + old_size;
    DECIDE(run, CANNOT_GROW, .chunk = chunk, .other = next);
    uint64_t fresh = chunk_allocate(run, size - (CHUNK_ALIGNMENT - 1));
    if (!fresh)
        return 0;
    if (fresh == next) {
        uint64_t whole = old_size + chunk_size(run, fresh);
        DECIDE(run, GROW, .chunk = chunk, .other = next, .size = whole, .text = "new-chunk");
        return keep_front(run, chunk, whole, size);
    }
    uint64_t bytes = chunk_usable(run, chunk);
    run_copy(run, fresh + CHUNK_HEADER, chunk + CHUNK_HEADER, bytes);
    DECIDE(run, COPY, .chunk = chunk, .other = fresh, .size = bytes);
    chunk_release(run, chunk, true);
    return fresh;
}

uint64_t chunk_resize(Run *run, uint64_t chunk, uint64_t old_size, uint64_t size) {
    run_check(run, arena_could_hold(run, chunk_head(run, chunk)), chunk,
              "realloc(): invalid old size");
    uint64_t next = chunk + old_size;
    run_check(run, arena_could_hold(run, chunk_head(run, next)), next,
              "realloc(): invalid next size");
    if (old_size >= size) {
        DECIDE(run, FITS, .chunk = chunk, .size = old_size);
        return keep_front(run, chunk, old_size, size);
    }
    uint64_t whole = old_size + chunk_size(run, next);
    if (next == arena_get(run, ARENA_TOP)) {
        if (whole >= size + MIN_CHUNK)
            return grow_into_top(run, chunk, whole, size);
    } else if (!chunk_has(run, chunk + whole, PREV_INUSE) && whole >= size) {
        bins_unlink(run, next);
        DECIDE(run, GROW, .chunk = chunk, .other = next, .size = whole, .text = "next");
        return keep_front(run, chunk, whole, size);
    }
    return move(run, chunk, old_size, size);
}
