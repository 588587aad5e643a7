// The input is an ELF file, which is loaded, stepped and drawn from its own debug information.
#include "emulator/linux/elf.h"
#include "tests/fuzz/driver.h"

enum { BUDGET = 2000, STEPS = 18, HEADERS_SIZE = 512 };

// Each section is as likely to be hit as any other, however small.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    srandom(seed);
    Elf elf;
    if (!elf_open(&elf, data, size) || size < HEADERS_SIZE || random() % 64 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    ElfSection section = elf_section(&elf, (size_t)random() % (elf.section_count + 2));
    if (section.bytes && section.size)
        mutate_in_place(data + section.offset, section.size);
    else if (elf.sections_offset < size && random() % 2)
        mutate_in_place(data + elf.sections_offset, size - elf.sections_offset);
    else
        mutate_in_place(data, HEADERS_SIZE);
    // The entries hold most of what there is to get wrong.
    if (random() % 2 && elf_open(&elf, data, size) &&
        elf_find_section(&elf, ".debug_info", &section) && section.bytes)
        mutate_in_place(data + section.offset, section.size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void *module = module_create();
    if (start_program(module, data, size, "model")) {
        move(module, "restart", BUDGET);
        step_and_draw(module, STEPS, BUDGET);
    }
    module_destroy(module);
    return 0;
}
