// Reading and writing chunks, and the life of one: allocated, resized, aligned and released. Inside
// the allocator a chunk is known by its start, and 0 means that there is none.
#ifndef MEMWALK_ALLOCATOR_CHUNK_H
#define MEMWALK_ALLOCATOR_CHUNK_H

#include "allocator/run.h"

// These work in the run's arena, which may be 0 for the first two.
uint64_t chunk_allocate(Run *run, uint64_t request);
uint64_t chunk_allocate_aligned(Run *run, uint64_t alignment, uint64_t request);
uint64_t chunk_resize(Run *run, uint64_t chunk, uint64_t old_size, uint64_t size);
// `internal` is for a chunk that the allocator frees in the course of other work.
void chunk_release(Run *run, uint64_t chunk, bool internal);
// Merges a chunk with its free neighbours, and files the result. Returns the merged size.
uint64_t chunk_coalesce(Run *run, uint64_t chunk, uint64_t size, bool from_fastbin);

// The chunk size that serves a request. For one that is too large: 0, with errno set.
uint64_t chunk_size_for(Run *run, uint64_t request);
// Fills data with the pattern that M_PERTURB asks for, if it is set.
void chunk_perturb(Run *run, uint64_t chunk, uint64_t bytes, bool allocated);

static inline uint64_t chunk_get(Run *run, uint64_t chunk, ChunkField field) {
    return run_load(run, chunk + (uint64_t)field * WORD);
}

static inline void chunk_set(Run *run, uint64_t chunk, ChunkField field, uint64_t value) {
    run_store(run, chunk + (uint64_t)field * WORD, value);
}

static inline uint64_t chunk_head(Run *run, uint64_t chunk) {
    return chunk_get(run, chunk, CHUNK_SIZE_FIELD);
}

static inline void chunk_set_head(Run *run, uint64_t chunk, uint64_t head) {
    chunk_set(run, chunk, CHUNK_SIZE_FIELD, head);
}

static inline uint64_t chunk_size(Run *run, uint64_t chunk) {
    return chunk_head(run, chunk) & ~(uint64_t)SIZE_FLAGS;
}

// Keeps the flags that are set.
static inline void chunk_set_size(Run *run, uint64_t chunk, uint64_t size) {
    chunk_set_head(run, chunk, (chunk_head(run, chunk) & SIZE_FLAGS) | size);
}

static inline bool chunk_has(Run *run, uint64_t chunk, unsigned flag) {
    return chunk_head(run, chunk) & flag;
}

static inline void chunk_add_flag(Run *run, uint64_t chunk, unsigned flag) {
    chunk_set_head(run, chunk, chunk_head(run, chunk) | flag);
}

// Writes a free chunk's size at both of its ends.
static inline void chunk_tag_free(Run *run, uint64_t chunk, uint64_t size) {
    chunk_set_head(run, chunk, size | PREV_INUSE);
    chunk_set(run, chunk + size, CHUNK_PREVIOUS_SIZE, size);
}

static inline bool chunk_aligned(uint64_t value) {
    return value % CHUNK_ALIGNMENT == 0;
}

// It is aligned, and does not wrap round the end of the address space.
static inline bool chunk_could_exist(uint64_t chunk, uint64_t size) {
    return chunk <= -size && chunk_aligned(chunk);
}

// A chunk in the heap also has the use of the first word of the next one.
static inline uint64_t chunk_usable(Run *run, uint64_t chunk) {
    return chunk_size(run, chunk) - (chunk_has(run, chunk, IS_MMAPPED) ? CHUNK_HEADER : WORD);
}

#endif
