// Fastbins: stacks of small freed chunks, which are left unmerged until there is a reason.
#include "allocator/bins.h"

// Only the low 32 bits count, which shows when a size field is damaged.
static unsigned index_for(uint64_t size) {
    return (uint32_t)size / CHUNK_ALIGNMENT - 2;
}

static void set_used(Run *run, bool used) {
    run_store_bytes(run, run->arena + ARENA_HAS_FAST_CHUNKS, used, 4);
}

static uint64_t pop(Run *run, unsigned index, const char *if_unaligned) {
    uint64_t chunk = run_load(run, fastbin_head(run, index));
    if (!chunk)
        return 0;
    run_check(run, chunk_aligned(chunk), chunk, if_unaligned);
    uint64_t next = bins_safe_next(run, chunk);
    if (!run_flag(run, VARIABLE_SINGLE_THREADED))
        run_check(run, chunk_aligned(next), chunk, "malloc(): unaligned fastbin chunk detected");
    run_store(run, fastbin_head(run, index), next);
    return chunk;
}

static void refill_tcache(Run *run, unsigned index, uint64_t size) {
    TcacheBin bin = tcache_bin(run, size);
    for (uint64_t turns = 0; run_proceeds(run, &turns) && tcache_has_room(run, bin);) {
        uint64_t chunk = pop(run, index, "malloc(): unaligned fastbin chunk detected 3");
        if (!chunk)
            return;
        tcache_refill(run, bin, chunk, BIN_FAST);
    }
}

uint64_t fastbin_take(Run *run, uint64_t size) {
    if (size > run_get(run, VARIABLE_MAX_FAST))
        return 0;
    unsigned index = index_for(size);
    uint64_t chunk = pop(run, index, "malloc(): unaligned fastbin chunk detected 2");
    if (!chunk) {
        DECIDE(run, MISS, .bin = BIN_FAST, .index = index, .size = size);
        return 0;
    }
    run_check(run, index_for(chunk_size(run, chunk)) == index, chunk,
              "malloc(): memory corruption (fast)");
    DECIDE(run, TAKE, .bin = BIN_FAST, .index = index, .chunk = chunk, .size = size,
           .text = "exact");
    refill_tcache(run, index, size);
    return chunk;
}

void fastbin_release(Run *run, uint64_t chunk, uint64_t size, bool internal) {
    run_check(run, arena_could_hold(run, chunk_head(run, chunk + size)), chunk + size,
              "free(): invalid next size (fast)");
    chunk_perturb(run, chunk, size - CHUNK_HEADER, false);
    set_used(run, true);
    unsigned index = index_for(size);
    uint64_t first = run_load(run, fastbin_head(run, index));
    run_check(run, first != chunk, chunk, "double free or corruption (fasttop)");
    bins_set_safe_next(run, chunk, first);
    run_store(run, fastbin_head(run, index), chunk);
    if (internal && first)
        run_check(run, index_for(chunk_size(run, first)) == index, first,
                  "invalid fastbin entry (free)");
    DECIDE(run, PUT, .bin = BIN_FAST, .index = index, .chunk = chunk, .size = size);
}

static void drain(Run *run, unsigned index) {
    uint64_t chunk = run_load(run, fastbin_head(run, index));
    run_store(run, fastbin_head(run, index), 0);
    for (uint64_t turns = 0; chunk && run_proceeds(run, &turns);) {
        run_check(run, chunk_aligned(chunk), chunk,
                  "malloc_consolidate(): unaligned fastbin chunk detected");
        uint64_t size = chunk_size(run, chunk);
        run_check(run, index_for(size) == index, chunk, "malloc_consolidate(): invalid chunk size");
        uint64_t next = bins_safe_next(run, chunk);
        DECIDE(run, TAKE, .bin = BIN_FAST, .index = index, .chunk = chunk, .size = size,
               .text = "to-merge");
        chunk_coalesce(run, chunk, size, true);
        chunk = next;
    }
}

static bool used(Run *run) {
    return run_load_bytes(run, run->arena + ARENA_HAS_FAST_CHUNKS, 4);
}

void fastbin_consolidate(Run *run, const char *reason) {
    if (used(run))
        DECIDE(run, CONSOLIDATE, .text = reason);
    set_used(run, false);
    for (unsigned index = 0; index < FASTBIN_COUNT; index++)
        drain(run, index);
}

bool fastbin_consolidate_if_used(Run *run, const char *reason) {
    if (!used(run))
        return false;
    fastbin_consolidate(run, reason);
    return true;
}

void fastbin_set_limit(Run *run, uint64_t request) {
    // A limit below the least chunk size switches the fastbins off.
    uint64_t size = (request + WORD) & ~(uint64_t)(CHUNK_ALIGNMENT - 1);
    run_set(run, VARIABLE_MAX_FAST, size ? size : MIN_CHUNK / 2);
}
