// Which arena serves a thread: its own, one that an ended thread left, a new one, or a shared one.
#include "allocator/bins.h"

enum { ARENAS_PER_PROCESSOR = 8, DEFAULT_FAST_REQUEST = 128 };

void arena_initialise(Run *run) {
    for (unsigned index = UNSORTED_BIN; index < BIN_COUNT; index++) {
        uint64_t bin = bins_head(run, index);
        chunk_set(run, bin, CHUNK_FD, bin);
        chunk_set(run, bin, CHUNK_BK, bin);
    }
    if (arena_is_main(run))
        fastbin_set_limit(run, DEFAULT_FAST_REQUEST);
    else
        arena_set_noncontiguous(run);
    run_store_bytes(run, run->arena + ARENA_HAS_FAST_CHUNKS, 0, 4);
    // Until there is memory, a bin's head stands in as a top chunk of size zero.
    arena_set(run, ARENA_TOP, bins_head(run, UNSORTED_BIN));
}

uint64_t arena_of_chunk(Run *run, uint64_t chunk) {
    if (chunk_has(run, chunk, NON_MAIN_ARENA))
        return subheap_get(run, subheap_of(chunk), SUBHEAP_ARENA);
    return run_variable(run, VARIABLE_MAIN_ARENA);
}

// Moves the thread to the run's arena.
static void attach(Run *run, const char *choice) {
    uint64_t previous = run_get(run, VARIABLE_THREAD_ARENA);
    if (previous)
        run_add(run, previous + ARENA_THREADS, UINT64_MAX);
    run_add(run, run->arena + ARENA_THREADS, 1);
    run_set(run, VARIABLE_THREAD_ARENA, run->arena);
    DECIDE(run, ARENA, .address = run->arena, .text = choice);
}

static void create(Run *run, uint64_t request) {
    uint64_t overhead = SUBHEAP_HEADER + ARENA_SIZE + CHUNK_ALIGNMENT;
    uint64_t subheap = subheap_create(run, request + overhead);
    if (!subheap)
        subheap = subheap_create(run, overhead);
    if (!subheap)
        return;
    run->arena = subheap + SUBHEAP_HEADER;
    subheap_set(run, subheap, SUBHEAP_ARENA, run->arena);
    arena_initialise(run);
    uint64_t length = subheap_get(run, subheap, SUBHEAP_SIZE);
    arena_set(run, ARENA_SYSTEM_BYTES, length);
    arena_set(run, ARENA_PEAK_BYTES, length);
    uint64_t top = layout_align_up(run->arena + ARENA_SIZE, CHUNK_ALIGNMENT);
    arena_set(run, ARENA_TOP, top);
    chunk_set_head(run, top, (subheap + length - top) | PREV_INUSE);
    uint64_t ring = run_variable(run, VARIABLE_MAIN_ARENA) + ARENA_NEXT;
    arena_set(run, ARENA_NEXT, run_load(run, ring));
    run_store(run, ring, run->arena);
    run_add(run, run_variable(run, VARIABLE_ARENA_COUNT), 1);
    attach(run, "new");
}

// Arenas are shared in turn.
static void share(Run *run) {
    uint64_t next = run_get(run, VARIABLE_NEXT_SHARED_ARENA);
    run->arena = next ? next : run_variable(run, VARIABLE_MAIN_ARENA);
    run_set(run, VARIABLE_NEXT_SHARED_ARENA, arena_get(run, ARENA_NEXT));
    attach(run, "shared");
}

// The limit is settled the first time that it matters, and 0 until then.
static bool below_limit(Run *run) {
    uint64_t count = run_get(run, VARIABLE_ARENA_COUNT);
    uint64_t limit = run_get(run, VARIABLE_ARENA_LIMIT);
    if (!limit)
        limit = run_parameter(run, PARAMETER_ARENA_MAX);
    if (!limit && count > run_parameter(run, PARAMETER_ARENA_TEST))
        limit = (uint64_t)run->host->processors * ARENAS_PER_PROCESSOR;
    run_set(run, VARIABLE_ARENA_LIMIT, limit);
    return count <= limit - 1;
}

static void acquire(Run *run, uint64_t request) {
    run->arena = run_get(run, VARIABLE_FREE_ARENAS);
    if (run->arena) {
        run_set(run, VARIABLE_FREE_ARENAS, arena_get(run, ARENA_NEXT_FREE));
        attach(run, "left-over");
    } else if (below_limit(run)) {
        create(run, request);
    } else {
        share(run);
    }
}

void arena_choose(Run *run, uint64_t request) {
    run->arena = run_get(run, VARIABLE_THREAD_ARENA);
    if (!run->arena)
        acquire(run, request);
}

void arena_choose_another(Run *run, uint64_t request) {
    if (arena_is_main(run)) {
        acquire(run, request);
        return;
    }
    run->arena = run_variable(run, VARIABLE_MAIN_ARENA);
    DECIDE(run, ARENA, .address = run->arena, .text = "main");
}
