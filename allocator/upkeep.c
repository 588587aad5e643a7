#include "allocator/upkeep.h"

#include "allocator/bins.h"

enum { MOST_FAST_REQUEST = 160, FREE_CHUNK_FIELDS = (CHUNK_BK_NEXTSIZE + 1) * WORD };

// Moves on round the ring of arenas. False once it is back at the main one.
static bool next_arena(Run *run, uint64_t *turns) {
    if (!run_proceeds(run, turns))
        return false;
    run->arena = arena_get(run, ARENA_NEXT);
    return !arena_is_main(run);
}

// Hands the kernel the whole pages inside a free chunk. They read as zeros afterwards.
static bool discard_pages(Run *run, uint64_t chunk) {
    uint64_t size = chunk_size(run, chunk);
    if (size < HEAP_PAGE_SIZE + FREE_CHUNK_FIELDS)
        return false;
    uint64_t start = layout_align_up(chunk + FREE_CHUNK_FIELDS, HEAP_PAGE_SIZE);
    run_check(run, chunk + size > start, chunk,
              ASSERTION("mtrim", "(char *) p + size > paligned_mem"));
    uint64_t length = (chunk + size - start) & ~(uint64_t)(HEAP_PAGE_SIZE - 1);
    if (!length)
        return false;
    run_discard(run, start, length);
    DECIDE(run, DISCARD, .chunk = chunk, .size = length);
    return true;
}

static bool discard_in_bin(Run *run, unsigned index) {
    uint64_t bin = bins_head(run, index);
    bool released = false;
    uint64_t turns = 0;
    for (uint64_t chunk = chunk_get(run, bin, CHUNK_BK); chunk != bin && run_proceeds(run, &turns);
         chunk = chunk_get(run, chunk, CHUNK_BK))
        released |= discard_pages(run, chunk);
    return released;
}

bool upkeep_trim(Run *run, uint64_t pad) {
    bool released = false;
    uint64_t turns = 0;
    do {
        fastbin_consolidate(run, "trim");
        released |= discard_in_bin(run, UNSORTED_BIN);
        for (unsigned index = bins_index(HEAP_PAGE_SIZE); index < BIN_COUNT; index++)
            released |= discard_in_bin(run, index);
        if (arena_is_main(run))
            released |= top_trim(run, pad);
    } while (next_arena(run, &turns));
    return released;
}

enum { OPTION_MAX_FAST = 1, OPTION_PERTURB = -6 };

// The options of mallopt that simply set a parameter.
static const struct {
    int32_t number;
    const char *name;
    unsigned offset;
    unsigned width;
    bool about_arenas; // These ignore values below 1. The others stop the thresholds from moving.
} options[] = {
    {-1, "M_TRIM_THRESHOLD", PARAMETER_TRIM_THRESHOLD, WORD, false},
    {-2, "M_TOP_PAD", PARAMETER_TOP_PAD, WORD, false},
    {-3, "M_MMAP_THRESHOLD", PARAMETER_MMAP_THRESHOLD, WORD, false},
    {-4, "M_MMAP_MAX", PARAMETER_MAPPING_LIMIT, 4, false},
    {-7, "M_ARENA_TEST", PARAMETER_ARENA_TEST, WORD, true},
    {-8, "M_ARENA_MAX", PARAMETER_ARENA_MAX, WORD, true},
};

static void set_parameter(Run *run, int32_t option, int32_t value) {
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i].number != option || (options[i].about_arenas && value <= 0))
            continue;
        run_store_bytes(run, run_parameter_address(run, options[i].offset), (uint64_t)value,
                        options[i].width);
        if (!options[i].about_arenas)
            run_store_bytes(run, run_parameter_address(run, PARAMETER_THRESHOLDS_FIXED), 1, 4);
        DECIDE(run, OPTION, .amount = (uint64_t)value, .text = options[i].name);
    }
}

bool upkeep_set_option(Run *run, int32_t option, int32_t value) {
    fastbin_consolidate(run, "option");
    if (option == OPTION_MAX_FAST) {
        if ((uint32_t)value > MOST_FAST_REQUEST)
            return false;
        fastbin_set_limit(run, (uint64_t)value);
        DECIDE(run, OPTION, .amount = (uint64_t)value, .text = "M_MXFAST");
    } else if (option == OPTION_PERTURB) {
        run_store_bytes(run, run_variable(run, VARIABLE_PERTURB_BYTE), (uint64_t)value, 4);
        DECIDE(run, OPTION, .amount = (uint64_t)value, .text = "M_PERTURB");
    } else {
        set_parameter(run, option, value);
    }
    return true;
}

// The fields of struct mallinfo2, in order.
enum {
    INFO_ARENA_BYTES,
    INFO_FREE_CHUNKS,
    INFO_FAST_CHUNKS,
    INFO_MAPPINGS,
    INFO_MAPPED_BYTES,
    INFO_UNUSED,
    INFO_FAST_BYTES,
    INFO_USED_BYTES,
    INFO_FREE_BYTES,
    INFO_TOP_BYTES,
    INFO_COUNT
};

static void measure_fastbin(Run *run, unsigned index, uint64_t *info) {
    uint64_t turns = 0;
    for (uint64_t chunk = run_load(run, fastbin_head(run, index));
         chunk && run_proceeds(run, &turns); chunk = bins_safe_next(run, chunk)) {
        run_check(run, chunk_aligned(chunk), chunk,
                  "int_mallinfo(): unaligned fastbin chunk detected");
        info[INFO_FAST_CHUNKS]++;
        info[INFO_FAST_BYTES] += chunk_size(run, chunk);
    }
}

static void measure_bin(Run *run, unsigned index, uint64_t *info) {
    uint64_t bin = bins_head(run, index);
    uint64_t turns = 0;
    for (uint64_t chunk = chunk_get(run, bin, CHUNK_BK); chunk != bin && run_proceeds(run, &turns);
         chunk = chunk_get(run, chunk, CHUNK_BK)) {
        info[INFO_FREE_CHUNKS]++;
        info[INFO_FREE_BYTES] += chunk_size(run, chunk);
    }
}

void upkeep_measure(Run *run, uint64_t address) {
    uint64_t info[INFO_COUNT] = {
        [INFO_MAPPINGS] = (uint64_t)run_int_parameter(run, PARAMETER_MAPPINGS),
        [INFO_MAPPED_BYTES] = run_parameter(run, PARAMETER_MAPPED_BYTES),
        [INFO_TOP_BYTES] = chunk_size(run, arena_get(run, ARENA_TOP)),
    };
    uint64_t turns = 0;
    do {
        info[INFO_ARENA_BYTES] += arena_get(run, ARENA_SYSTEM_BYTES);
        info[INFO_FREE_CHUNKS]++;
        info[INFO_FREE_BYTES] += chunk_size(run, arena_get(run, ARENA_TOP));
        for (unsigned index = 0; index < FASTBIN_COUNT; index++)
            measure_fastbin(run, index, info);
        for (unsigned index = UNSORTED_BIN; index < BIN_COUNT; index++)
            measure_bin(run, index, info);
    } while (next_arena(run, &turns));
    info[INFO_FREE_BYTES] += info[INFO_FAST_BYTES];
    info[INFO_USED_BYTES] = info[INFO_ARENA_BYTES] - info[INFO_FREE_BYTES];
    for (uint64_t i = 0; i < INFO_COUNT; i++)
        run_store(run, address + i * WORD, info[i]);
}
