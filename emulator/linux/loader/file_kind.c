// Names the files that readers mistake for programs.
#include "emulator/linux/loader/loader.h"

static const struct {
    const char *magic;
    const char *kind;
} magics[] = {
    {"MZ", "a Windows program"},
    {"\xcf\xfa\xed\xfe", "a macOS program"},
    {"\xce\xfa\xed\xfe", "a macOS program"},
    {"\xca\xfe\xba\xbe", "a Java class file or a universal macOS program"},
    {"#!", "a script"},
    {"!<arch>", "a static library"},
    {"PK\3\4", "a ZIP archive"},
    {"\x1f\x8b", "a gzip archive"},
    {"%PDF", "a PDF document"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"\177ELF\1\2", "a program for a big-endian processor"},
    {"\177ELF\2\2", "a program for a big-endian processor"},
    {"\177ELF", "a damaged ELF file"},
};

static const char *other_processor(const Elf *elf) {
    switch (elf->machine) {
    case ELF_MACHINE_X86_64: return elf->is_64 ? NULL : "an x32 program";
    case ELF_MACHINE_I386: return elf->is_64 ? "a damaged ELF file" : NULL;
    case 8: return "a program for MIPS processors";
    case 21: return "a program for PowerPC processors";
    case 40: return "a program for 32-bit ARM processors";
    case 83: return "a program for AVR microcontrollers";
    case 183: return "a program for 64-bit ARM processors (AArch64)";
    case 243: return "a program for RISC-V processors";
    default: return "a program for another processor";
    }
}

static const char *other_elf(const Elf *elf) {
    enum { OS_ABI_OFFSET = 7, OS_ABI_SYSTEM_V = 0, OS_ABI_LINUX = 3 };
    if (other_processor(elf))
        return other_processor(elf);
    if (elf->bytes[OS_ABI_OFFSET] != OS_ABI_SYSTEM_V && elf->bytes[OS_ABI_OFFSET] != OS_ABI_LINUX)
        return "a program for another operating system";
    if (elf->type == ELF_RELOCATABLE)
        return "an object file that has not been linked";
    if (elf->type == ELF_CORE)
        return "a core dump";
    if ((elf->type != ELF_EXECUTABLE && elf->type != ELF_SHARED) || !elf->segment_count)
        return "a damaged ELF file";
    return elf->entry ? NULL : "a shared library";
}

const char *executable_other_kind(const uint8_t *bytes, size_t size) {
    Elf elf;
    if (size == 0)
        return "an empty file";
    if (elf_open(&elf, bytes, size))
        return other_elf(&elf);
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        size_t length = strlen(magics[i].magic);
        if (size >= length && memcmp(bytes, magics[i].magic, length) == 0)
            return magics[i].kind;
    }
    if (size >= 4 && memcmp(bytes, "\0asm", 4) == 0)
        return "a WebAssembly module";
    return memchr(bytes, 0, smaller(size, GUEST_PAGE_SIZE)) ? "a data file" : "a text file";
}
