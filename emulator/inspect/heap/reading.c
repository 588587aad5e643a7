// Runs the allocator's walker over the process being stepped.
#include "emulator/inspect/heap/records.h"

static bool read_guest(void *context, uint64_t address, void *bytes, size_t size) {
    return engine_read(context, address, bytes, size) == ACCESS_OK;
}

HeapReading heap_reading_take(const Blocks *blocks) {
    Process *process = blocks_process(blocks);
    HeapReading reading = {.engine = process_engine(process)};
    reading.layout = layout_for_word(engine_mode(reading.engine) == MODE_64 ? 8 : 4);
    reading.libc = blocks->hooks ? malloc_hooks_libc(blocks->hooks, process) : NULL;
    if (!reading.libc)
        return reading;
    for (const Block *block = blocks_from(blocks, 0); block;
         block = blocks_from(blocks, block->data + 1))
        if (!block->is_freed)
            VECTOR_PUSH(&reading.live, block->data);
    VECTOR(uint64_t) tcaches = {0};
    for (size_t i = 0; i < process_thread_count(process); i++) {
        Thread *thread = process_thread_at(process, i);
        uint64_t tcache =
            libc_symbols_thread_value(reading.libc, thread, VARIABLE_TCACHE, reading.libc->word);
        if (tcache) {
            VECTOR_PUSH(&tcaches, tcache);
            VECTOR_PUSH(&reading.tcache_threads, thread_number(thread));
        }
    }
    reading.map = heap_map_read(&(HeapSource){
        .read = read_guest,
        .context = reading.engine,
        .layout = reading.layout,
        .main_arena = reading.libc->variables[VARIABLE_MAIN_ARENA],
        .parameters = reading.libc->variables[VARIABLE_PARAMETERS],
        .program_break = process_layout(process)->break_end,
        .tcaches = tcaches.items,
        .tcache_count = tcaches.count,
        .blocks = reading.live.items,
        .block_count = reading.live.count,
    });
    VECTOR_FREE(&tcaches);
    return reading;
}

void heap_reading_free(HeapReading *reading) {
    heap_map_free(&reading->map);
    VECTOR_FREE(&reading->live);
    VECTOR_FREE(&reading->tcache_threads);
}

uint64_t heap_reading_word(const HeapReading *reading, GuestAddress address) {
    uint64_t word = 0;
    return read_guest(reading->engine, address, &word, reading->layout->word) ? word : 0;
}

const char *heap_bin_name(BinKind kind) {
    static const char *const names[] = {
        [BIN_NONE] = "used",         [BIN_TCACHE] = "tcache", [BIN_FAST] = "fastbin",
        [BIN_UNSORTED] = "unsorted", [BIN_SMALL] = "small",   [BIN_LARGE] = "large",
    };
    return names[kind];
}
