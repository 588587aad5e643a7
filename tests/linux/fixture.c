#include "tests/linux/fixture.h"

#include <stdio.h>

#include "emulator/support/vector.h"

// Of a big mapping, such as a thread's stack, only the top is in use.
enum { LARGEST_PROGRAM = 4 << 20, BYTES_HASHED = 160 * 1024 };

static const char *const input[] = {"one\n", "two\nthree\n", ""};

uint8_t *fixture_read_program(size_t *size) {
    FILE *file = fopen("build/guests/busy", "rb");
    assert_non_null(file);
    uint8_t *bytes = memory_zeroed(LARGEST_PROGRAM, 1);
    *size = fread(bytes, 1, LARGEST_PROGRAM, file);
    fclose(file);
    return bytes;
}

static void supply_piece(Fixture *fixture) {
    size_t offset = file_system_need(fixture->files).offset;
    size_t left = fixture->program_size - offset;
    assert_true(file_system_supply(fixture->files, 1, offset, fixture->program + offset,
                                   left < FILE_PIECE_SIZE ? left : FILE_PIECE_SIZE));
}

static void supply_input(Fixture *fixture) {
    assert_in_range(fixture->inputs_given, 0, COUNT_OF(input) - 1);
    const char *text = input[fixture->inputs_given++];
    machine_add_input(fixture->machine, (const uint8_t *)text, strlen(text), !*text);
}

Fixture fixture_start(const char *engine, bool lazy) {
    Fixture fixture = {.files = file_system_create()};
    fixture.program = fixture_read_program(&fixture.program_size);
    file_system_mount(fixture.files, "/busy", 1, fixture.program_size, true);
    if (!lazy)
        file_system_supply(fixture.files, 1, 0, fixture.program, fixture.program_size);
    MachineOptions options = {"/busy", (const char *[]){"/busy", NULL},
                              .terminals = {true, true, true}, .engine = engine};
    char *error;
    while (!(fixture.machine = machine_create(fixture.files, &options, &error))) {
        assert_null(error);
        supply_piece(&fixture);
    }
    while (!lazy && fixture.inputs_given < COUNT_OF(input))
        supply_input(&fixture);
    return fixture;
}

void fixture_free(Fixture *fixture) {
    machine_destroy(fixture->machine);
    file_system_destroy(fixture->files);
    free(fixture->program);
}

void fixture_run_to(Fixture *fixture, uint64_t count) {
    for (;;) {
        switch (
            machine_run(fixture->machine, count - machine_instruction_count(fixture->machine))) {
        case MACHINE_NEEDS_FILE: supply_piece(fixture); break;
        case MACHINE_NEEDS_INPUT: supply_input(fixture); break;
        case MACHINE_BUSY:
        case MACHINE_OBSERVER: break;
        case MACHINE_BUDGET:
            if (machine_instruction_count(fixture->machine) == count)
                return;
            break;
        case MACHINE_ENDED: return;
        }
    }
}

static void mix(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + i, size - i < sizeof word ? size - i : sizeof word);
        *hash = (*hash ^ *hash >> 32 ^ word) * 0x100000001b3;
    }
}

static void mix_process(uint64_t *hash, const Process *process) {
    for (size_t i = 0; i < process_thread_count(process); i++) {
        const Registers *registers = thread_registers(process_thread_at(process, i));
        mix(hash, registers->general, sizeof registers->general);
        mix(hash, &registers->rip, sizeof registers->rip);
    }
    uint8_t *bytes = memory_zeroed(BYTES_HASHED, 1);
    for (const Mapping *mapping = process_mapping_from(process, 0); mapping;
         mapping = process_mapping_from(process, mapping->end)) {
        uint64_t size = mapping->end - mapping->start;
        mix(hash, &size, sizeof size);
        if (!(mapping->protection & PROTECT_WRITE))
            continue;
        size = size < BYTES_HASHED ? size : BYTES_HASHED;
        assert_int_equal(engine_read(process_engine(process), mapping->end - size, bytes, size),
                         ACCESS_OK);
        mix(hash, bytes, size);
    }
    free(bytes);
}

uint64_t fixture_digest(const Fixture *fixture) {
    const Machine *machine = fixture->machine;
    uint64_t hash = machine_instruction_count(machine) << 16 |
                    thread_number(machine_current_thread(machine)) << 1 |
                    machine_has_ended(machine);
    for (size_t i = 0; i < machine_process_count(machine); i++)
        mix_process(&hash, machine_process_at(machine, i));
    char *output = fixture_output(fixture);
    mix(&hash, output, strlen(output));
    free(output);
    size_t size;
    uint8_t *log = file_system_read(fixture->files, "/tmp/log", &size);
    mix(&hash, log, log ? size : 0);
    free(log);
    return hash;
}

static void append(void *stream, int number, const uint8_t *bytes, size_t size) {
    (void)number;
    fwrite(bytes, 1, size, stream);
}

char *fixture_output(const Fixture *fixture) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    machine_visit_output(fixture->machine, 0, append, stream);
    fclose(stream);
    return text;
}
