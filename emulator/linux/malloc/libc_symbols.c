#include "emulator/linux/malloc/libc_symbols.h"

#include <string.h>

#include "allocator/layout.h"
#include "emulator/linux/elf.h"

// Names are looked up either in a catalogue entry, or in a static program's symbol table.
typedef struct {
    const cJSON *listed;
    ElfSymbols table;
    size_t anchor; // The index of one of the allocator's own static functions.
} Names;

static size_t distance(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

// The program may have statics of the same names. A file's own stand together in the table.
static size_t nearest_symbol(const Names *names, const char *name) {
    size_t best = 0;
    for (size_t i = 1; i < names->table.count; i++) {
        ElfSymbol symbol = elf_symbol(&names->table, i);
        if (symbol.defined && strcmp(symbol.name, name) == 0 &&
            (!best || distance(i, names->anchor) < distance(best, names->anchor)))
            best = i;
    }
    return best;
}

// Returns false, and leaves `value` alone, if there is no such name.
static bool look_up(const Names *names, const char *name, uint64_t bias, uint64_t *value) {
    if (names->listed) {
        if (!cJSON_HasObjectItem(names->listed, name))
            return false;
        *value = bias + json_unsigned(names->listed, name, 0);
        return true;
    }
    size_t index = nearest_symbol(names, name);
    if (index)
        *value = bias + elf_symbol(&names->table, index).address;
    return index;
}

static void read_names(LibcSymbols *symbols, const Names *names, GuestAddress base,
                       uint64_t thread_bias) {
    static const char *const streams[] = {"_IO_2_1_stdin_", "_IO_2_1_stdout_", "_IO_2_1_stderr_"};
    bool complete = look_up(names, "__libc_fatal", base, &symbols->fatal);
    for (AllocatorFunction i = 0; i < CALL_COUNT; i++)
        complete &= look_up(names, allocator_function_name(i), base, &symbols->functions[i]);
    for (AllocatorVariable i = 0; i < VARIABLE_COUNT; i++)
        complete &= look_up(names, allocator_variable_name(i),
                            i >= VARIABLE_TCACHE ? thread_bias : base, &symbols->variables[i]);
    for (size_t i = 0; i < 3; i++)
        look_up(names, streams[i], base, &symbols->streams[i]);
    symbols->is_complete = complete && symbols->word == 8;
}

static bool read_shared(LibcSymbols *symbols, const cJSON *catalogue, const Elf *elf,
                        GuestAddress base) {
    char id[ELF_BUILD_ID_SIZE];
    if (!elf_build_id(elf, id))
        return false;
    const cJSON *entry = cJSON_GetObjectItem(cJSON_GetObjectItem(catalogue, "shared"), id);
    Names names = {.listed = cJSON_GetObjectItem(entry, "symbols")};
    if (!names.listed)
        return false;
    read_names(symbols, &names, base, 0);
    symbols->tcache_slot = base + json_unsigned(entry, "tcacheSlot", 0);
    return true;
}

// A static program names no libc, but the lengths of the allocator's functions give it away.
static bool has_known_code(const Names *names, const cJSON *sizes) {
    const cJSON *size;
    cJSON_ArrayForEach(size, sizes) {
        if ((double)elf_symbol(&names->table, nearest_symbol(names, size->string)).size !=
            size->valuedouble)
            return false;
    }
    return cJSON_GetArraySize(sizes) > 0;
}

static bool read_static(LibcSymbols *symbols, const cJSON *catalogue, const Elf *elf,
                        GuestAddress base) {
    ElfSegment interpreter;
    ElfSegment tls;
    if (elf_find_segment(elf, ELF_SEGMENT_INTERPRETER, &interpreter) ||
        !elf_find_segment(elf, ELF_SEGMENT_TLS, &tls))
        return false;
    Names names = {.table = elf_symbols(elf, ELF_SECTION_SYMBOLS)};
    names.anchor = nearest_symbol(&names, "_int_malloc");
    const cJSON *sizes = cJSON_GetObjectItem(cJSON_GetObjectItem(catalogue, "static"),
                                             elf->is_64 ? "x86-64" : "i386");
    if (!names.anchor || !has_known_code(&names, sizes))
        return false;
    // The program's thread-local block ends at the thread pointer.
    read_names(symbols, &names, base, -layout_align_up(tls.memory_size, tls.alignment));
    return true;
}

static void find_code(LibcSymbols *symbols, const Elf *elf, GuestAddress base) {
    for (size_t i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        if (segment.type == ELF_SEGMENT_LOAD && segment.flags & ELF_SEGMENT_EXECUTE) {
            symbols->code = elf_range(elf, segment.offset, segment.file_size);
            symbols->code_start = base + segment.address;
            symbols->code_end = symbols->code_start + (symbols->code ? segment.file_size : 0);
        }
    }
}

bool libc_symbols_find(LibcSymbols *symbols, const cJSON *catalogue, const MappedFile *file) {
    Elf elf;
    if (!elf_open(&elf, file->bytes, file->size))
        return false;
    LibcSymbols found = {.word = elf.is_64 ? 8 : 4};
    if (!(file->is_program ? read_static : read_shared)(&found, catalogue, &elf, file->base))
        return false;
    find_code(&found, &elf, file->base);
    *symbols = found;
    return true;
}

bool libc_symbols_resolve(LibcSymbols *symbols, Engine *engine) {
    if (!symbols->tcache_slot)
        return true;
    uint64_t offset = 0;
    if (engine_read(engine, symbols->tcache_slot, &offset, symbols->word) != ACCESS_OK)
        return false;
    if (symbols->word == 4)
        offset = (uint64_t)(int32_t)offset;
    if ((int64_t)offset >= 0) // Thread-local blocks lie below the thread pointer.
        return false;
    uint64_t bias = offset - symbols->variables[VARIABLE_TCACHE];
    for (AllocatorVariable i = VARIABLE_TCACHE; i < VARIABLE_COUNT; i++)
        symbols->variables[i] += bias;
    symbols->tcache_slot = 0;
    return true;
}

uint64_t libc_symbols_thread_value(const LibcSymbols *symbols, Thread *thread,
                                   AllocatorVariable variable, size_t size) {
    const Registers *registers = thread_registers(thread);
    GuestAddress base = symbols->word == 8 ? registers->fs_base : registers->gs_base;
    uint64_t value = 0;
    engine_read(process_engine(thread_process(thread)), base + symbols->variables[variable], &value,
                size);
    return value;
}
