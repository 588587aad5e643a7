// A vDSO that offers no functions, so that reading a clock stays a system call. It is there because
// a static program's glibc puts its record of the vDSO on the heap, which moves every later block.
// i386 gets none: its glibc would make all system calls through it.
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/memory/mappings.h"

enum { TAG_STRINGS = 5, TAG_SYMBOLS = 6, TAG_NAME = 14 };

typedef struct {
    uint32_t type, flags;
    uint64_t offset, address, physical_address, file_size, memory_size, alignment;
} SegmentHeader;

typedef struct {
    char identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t header_size, segment_size, segment_count, section_fields[3];
    SegmentHeader segments[2];
    uint64_t dynamic[4][2];
    uint64_t null_symbol[3];
    char strings[24];
} Vdso;

static const Vdso vdso = {
    .identity = "\177ELF\2\1\1",
    .type = ELF_SHARED,
    .machine = ELF_MACHINE_X86_64,
    .version = 1,
    .segments_offset = offsetof(Vdso, segments),
    .header_size = offsetof(Vdso, segments),
    .segment_size = sizeof(SegmentHeader),
    .segment_count = COUNT_OF(vdso.segments),
    .segments = {{ELF_SEGMENT_LOAD, ELF_SEGMENT_READ, 0, 0, 0, sizeof vdso, sizeof vdso,
                  GUEST_PAGE_SIZE},
                 {ELF_SEGMENT_DYNAMIC, ELF_SEGMENT_READ, offsetof(Vdso, dynamic),
                  offsetof(Vdso, dynamic), 0, sizeof vdso.dynamic, sizeof vdso.dynamic, 8}},
    .dynamic = {{TAG_NAME, 1},
                {TAG_STRINGS, offsetof(Vdso, strings)},
                {TAG_SYMBOLS, offsetof(Vdso, null_symbol)}},
    .strings = "\0linux-vdso.so.1",
};

GuestAddress loader_map_vdso(Process *process) {
    GuestAddress start = mappings_find_gap(process, process->mapping_top, GUEST_PAGE_SIZE);
    Mapping page = {start, start + GUEST_PAGE_SIZE, PROTECT_READ, .name = "[vdso]"};
    if (process_word_size(process) != 8 || !start || !mappings_add(process, page, NULL, 0))
        return 0;
    return engine_patch(process_engine(process), start, &vdso, sizeof vdso) ? 0 : start;
}
