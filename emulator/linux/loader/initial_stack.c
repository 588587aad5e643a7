// From the top down: a null word, the program's path, the strings, the platform's name, 16 random
// bytes, and then the words that the System V ABI describes.
#include "emulator/engine/cpuid.h"
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/memory/mappings.h"

enum { INITIAL_STACK_ROOM = 128 * 1024, STACK_JITTER = 8192, RANDOM_BYTES = 16 };

typedef struct {
    GuestAddress path;
    GuestAddress strings;
    GuestAddress platform;
    GuestAddress random;
    GuestAddress vdso;
} StackPlaces;

typedef struct {
    VECTOR(uint8_t) bytes;
    size_t word_size;
} Words;

static void add_word(Words *words, uint64_t value) {
    VECTOR_APPEND(&words->bytes, &value, words->word_size);
}

// Returns the offset of the string after the last.
static size_t add_pointers(Words *words, const ProgramArguments *arguments, GuestAddress strings,
                           size_t offset, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_word(words, strings + offset);
        offset += strlen(arguments->strings.items + offset) + 1;
    }
    add_word(words, 0);
    return offset;
}

static GuestAddress segment_table_address(const Elf *elf) {
    for (size_t i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        if (segment.type == ELF_SEGMENT_LOAD &&
            elf->segments_offset - segment.offset < segment.file_size)
            return segment.address + (elf->segments_offset - segment.offset);
    }
    return 0;
}

static void add_auxiliary_vector(Words *words, const Process *process, const Elf *elf,
                                 const StackPlaces *places) {
    const uint64_t entries[][2] = {
        {places->vdso ? 33 : 1, places->vdso},                   // AT_SYSINFO_EHDR or AT_IGNORE
        {51, 1440},                                              // AT_MINSIGSTKSZ
        {16, cpuid_query(1).edx},                                // AT_HWCAP
        {6, GUEST_PAGE_SIZE},                                    // AT_PAGESZ
        {17, 100},                                               // AT_CLKTCK
        {3, process->program.base + segment_table_address(elf)}, // AT_PHDR
        {4, elf->is_64 ? 56 : 32},                               // AT_PHENT
        {5, elf->segment_count},                                 // AT_PHNUM
        {7, process->interpreter.base},                          // AT_BASE
        {8, 0},                                                  // AT_FLAGS
        {9, process->layout.entry},                              // AT_ENTRY
        {11, LINUX_USER_ID},                                     // AT_UID
        {12, LINUX_USER_ID},                                     // AT_EUID
        {13, LINUX_USER_ID},                                     // AT_GID
        {14, LINUX_USER_ID},                                     // AT_EGID
        {23, 0},                                                 // AT_SECURE
        {25, places->random},                                    // AT_RANDOM
        {26, 0},                                                 // AT_HWCAP2
        {31, places->path},                                      // AT_EXECFN
        {15, places->platform},                                  // AT_PLATFORM
        {0, 0},                                                  // AT_NULL
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        add_word(words, entries[i][0]);
        add_word(words, entries[i][1]);
    }
}

static bool map_stack(Process *process, const Elf *elf, GuestAddress strings) {
    ElfSegment segment;
    bool executable = elf_find_segment(elf, ELF_SEGMENT_STACK, &segment)
                          ? segment.flags & ELF_SEGMENT_EXECUTE
                          : !elf->is_64;
    Mapping stack = {page_floor(strings) - INITIAL_STACK_ROOM, process->layout.stack_top,
                     PROTECT_READ | PROTECT_WRITE | (executable ? PROTECT_EXECUTE : 0),
                     MAPPING_STACK, .name = "[stack]"};
    return mappings_add(process, stack, NULL, 0);
}

static bool put(Process *process, GuestAddress address, const void *bytes, size_t size) {
    return !size || process_write(process, address, bytes, size) == ACCESS_OK;
}

bool loader_build_stack(Process *process, const Executable *executable,
                        const ProgramArguments *arguments) {
    const Elf *elf = &executable->program.elf;
    const char *platform = elf->is_64 ? "x86_64" : "i686";
    StackPlaces places = {.path = process->layout.stack_top - 8 - (strlen(arguments->path) + 1)};
    places.strings = places.path - arguments->strings.count;
    GuestAddress below = (places.strings - loader_jitter(process->machine, STACK_JITTER)) & ~15ULL;
    places.platform = below - (strlen(platform) + 1);
    places.random = places.platform - RANDOM_BYTES;
    places.vdso = loader_map_vdso(process);

    Words words = {.word_size = process_word_size(process)};
    add_word(&words, arguments->argument_count);
    size_t offset = add_pointers(&words, arguments, places.strings, 0, arguments->argument_count);
    add_pointers(&words, arguments, places.strings, offset, arguments->environment_count);
    add_auxiliary_vector(&words, process, elf, &places);
    process->layout.initial_stack = (places.random - words.bytes.count) & ~15ULL;

    uint8_t random[RANDOM_BYTES];
    process_getrandom(process, random, sizeof random);
    bool built = map_stack(process, elf, places.strings) &&
                 put(process, places.path, arguments->path, strlen(arguments->path) + 1) &&
                 put(process, places.strings, arguments->strings.items, arguments->strings.count) &&
                 put(process, places.platform, platform, strlen(platform) + 1) &&
                 put(process, places.random, random, sizeof random) &&
                 put(process, process->layout.initial_stack, words.bytes.items, words.bytes.count);
    VECTOR_FREE(&words.bytes);
    return built;
}
