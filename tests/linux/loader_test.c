// Damaged programs are refused or loaded, and never upset the sanitizers.
#include "tests/linux/fixture.h"

#include <string.h>

#include "emulator/linux/elf.h"
#include "emulator/support/memory.h"

enum { ROUNDS = 300, HEADER_BYTES = 64 + 10 * 56, BUDGET = 2000 };

static void damage(uint8_t *bytes, size_t size, size_t sections_offset, unsigned *seed) {
    static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
    for (int i = 1 + rand_r(seed) % 4; i > 0; i--) {
        size_t place = rand_r(seed) % 3 ? (size_t)rand_r(seed) % HEADER_BYTES
                                        : sections_offset + rand_r(seed) % (size - sections_offset);
        bytes[place] = rand_r(seed) % 2 ? extremes[rand_r(seed) % sizeof extremes] : rand_r(seed);
    }
}

static void read_everything(const uint8_t *bytes, size_t size) {
    Elf elf;
    ElfSection section;
    ElfSymbol symbol;
    char id[ELF_BUILD_ID_SIZE];
    if (!elf_open(&elf, bytes, size))
        return;
    assert_false(elf_find_section(&elf, ".no.such.section", &section));
    assert_false(elf_find_symbol(&elf, "no such symbol", &symbol));
    bool has_id = elf_build_id(&elf, id);
    assert_int_equal(has_id, *id != '\0');
}

static bool loads(const uint8_t *bytes, size_t size) {
    FileSystem *files = file_system_create();
    file_system_write(files, "/damaged", bytes, size, true);
    char *error;
    Machine *machine = machine_create(files, &(MachineOptions){.path = "/damaged"}, &error);
    bool loaded = machine != NULL;
    if (loaded)
        machine_run(machine, BUDGET);
    else
        assert_non_null(strstr(error, "damaged cannot run: it"));
    free(error);
    machine_destroy(machine);
    file_system_destroy(files);
    return loaded;
}

static void damaged_programs_do_no_harm(void **state) {
    (void)state;
    size_t size;
    uint8_t *original = fixture_read_program(&size);
    Elf elf;
    assert_true(elf_open(&elf, original, size));
    unsigned seed = 3;
    int loaded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t *bytes = memory_copy(original, size);
        damage(bytes, size, elf.sections_offset, &seed);
        size_t kept =
            round % 8 ? size : 1 + (size_t)rand_r(&seed) % (round % 16 ? size : HEADER_BYTES);
        bytes = memory_resize(bytes, kept, 1);
        read_everything(bytes, kept);
        loaded += loads(bytes, kept);
        free(bytes);
    }
    assert_in_range(loaded, ROUNDS / 10, ROUNDS - ROUNDS / 10);
    free(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_programs_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
