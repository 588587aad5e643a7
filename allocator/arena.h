// Arenas, and the three sources of their memory: the break, subheaps, and single mappings.
//
// A call runs from start to end with no other thread in between, so no lock is ever taken.
#ifndef MEMWALK_ALLOCATOR_ARENA_H
#define MEMWALK_ALLOCATOR_ARENA_H

#include "allocator/chunk.h"

enum { ARENA_NONCONTIGUOUS = 2 };

// Prepares the bins and the top chunk of the run's arena.
void arena_initialise(Run *run);
// Each sets the run's arena, to 0 if there is none to be had.
void arena_choose(Run *run, uint64_t request);
void arena_choose_another(Run *run, uint64_t request);
uint64_t arena_of_chunk(Run *run, uint64_t chunk);

// Cuts a chunk from the top chunk, if enough of that would be left.
uint64_t top_cut(Run *run, uint64_t size);
// Gets the chunk from new memory, when the top chunk is too small.
uint64_t top_extend(Run *run, uint64_t size);
// Moves the break down, leaving `pad` spare bytes. Returns whether it moved.
bool top_trim(Run *run, uint64_t pad);

// Returns 0 on failure.
uint64_t subheap_create(Run *run, uint64_t size);
// Makes the top chunk big enough for `size`, in its own subheap or a new one.
bool subheap_extend(Run *run, uint64_t size);
void subheap_trim(Run *run);

uint64_t mapped_chunk_create(Run *run, uint64_t size);
uint64_t mapped_chunk_resize(Run *run, uint64_t chunk, uint64_t size);
void mapped_chunk_destroy(Run *run, uint64_t chunk);
// A program that frees a mapping is likely to want that size again, so the heap serves it next
// time.
void mapped_chunk_raise_threshold(Run *run, uint64_t chunk);

static inline uint64_t arena_get(Run *run, unsigned offset) {
    return run_load(run, run->arena + offset);
}

static inline void arena_set(Run *run, unsigned offset, uint64_t value) {
    run_store(run, run->arena + offset, value);
}

static inline bool arena_is_main(const Run *run) {
    return run->arena == run_variable(run, VARIABLE_MAIN_ARENA);
}

// The flag that the arena's chunks carry while they are in use.
static inline unsigned arena_flag(const Run *run) {
    return arena_is_main(run) ? 0 : NON_MAIN_ARENA;
}

static inline bool arena_is_contiguous(Run *run) {
    return !(run_load_bytes(run, run->arena + ARENA_FLAGS, 4) & ARENA_NONCONTIGUOUS);
}

static inline void arena_set_noncontiguous(Run *run) {
    uint64_t flags = run->arena + ARENA_FLAGS;
    run_store_bytes(run, flags, run_load_bytes(run, flags, 4) | ARENA_NONCONTIGUOUS, 4);
}

// Whether a size field could belong to a chunk of this arena.
static inline bool arena_could_hold(Run *run, uint64_t head) {
    return head > CHUNK_HEADER &&
           (head & ~(uint64_t)SIZE_FLAGS) < arena_get(run, ARENA_SYSTEM_BYTES);
}

static inline void arena_mark_in_use(Run *run, uint64_t chunk, uint64_t size) {
    chunk_add_flag(run, chunk + size, PREV_INUSE);
    if (!arena_is_main(run))
        chunk_add_flag(run, chunk, NON_MAIN_ARENA);
}

static inline uint64_t subheap_of(uint64_t address) {
    return address & ~(uint64_t)(SUBHEAP_SPAN - 1);
}

static inline uint64_t subheap_get(Run *run, uint64_t subheap, SubheapField field) {
    return run_load(run, subheap + (uint64_t)field * WORD);
}

static inline void subheap_set(Run *run, uint64_t subheap, SubheapField field, uint64_t value) {
    run_store(run, subheap + (uint64_t)field * WORD, value);
}

#endif
