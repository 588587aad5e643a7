// The state at a count is the same however the machine got there.
#include "tests/linux/fixture.h"

#include <string.h>

#include "emulator/linux/elf.h"
#include "emulator/support/vector.h"

enum { SAMPLES = 40, RESTORES = 60 };

// The counts of a run's system calls: the moments around them are the delicate ones.
typedef VECTOR(uint64_t) Counts;

static void note_call(void *counts, Thread *thread, const SystemCall *call) {
    (void)call;
    uint64_t count = machine_instruction_count(process_machine(thread_process(thread)));
    VECTOR_PUSH((Counts *)counts, count);
}

static void choose_samples(const char *engine, uint64_t samples[SAMPLES]) {
    Fixture fixture = fixture_start(engine, false);
    Counts calls = {0};
    machine_add_observer(fixture.machine, &(MachineObserver){&calls, .system_call = note_call});
    fixture_run_to(&fixture, UINT64_MAX);
    assert_true(calls.count > 2 * SAMPLES);
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = calls.items[i * calls.count / SAMPLES] - i % 2;
    samples[SAMPLES - 2] = machine_instruction_count(fixture.machine) - 1;
    samples[SAMPLES - 1] = machine_instruction_count(fixture.machine);
    VECTOR_FREE(&calls);
    fixture_free(&fixture);
}

static void budgets_and_needs_change_nothing(void **engine) {
    uint64_t samples[SAMPLES];
    choose_samples(*engine, samples);
    Fixture straight = fixture_start(*engine, false);
    Fixture cut = fixture_start(*engine, true);
    unsigned seed = 1;
    for (size_t i = 0; i < SAMPLES; i++) {
        fixture_run_to(&straight, samples[i]);
        for (uint64_t count = machine_instruction_count(cut.machine);
             (count += rand_r(&seed) % 700) < samples[i];)
            fixture_run_to(&cut, count);
        fixture_run_to(&cut, samples[i]);
        assert_int_equal(fixture_digest(&cut), fixture_digest(&straight));
        assert_int_equal(machine_has_ended(cut.machine), i == SAMPLES - 1);
    }
    assert_int_equal(machine_status(cut.machine)->fault.kind, FAULT_NULL);
    assert_int_equal(machine_status(cut.machine)->cause, CAUSE_FAULT);
    fixture_free(&straight);
    fixture_free(&cut);
}

static void any_image_leads_to_any_later_state(void **engine) {
    uint64_t samples[SAMPLES];
    uint64_t digests[SAMPLES];
    MachineImage *images[SAMPLES];
    choose_samples(*engine, samples);
    Fixture fixture = fixture_start(*engine, true);
    for (size_t i = 0; i < SAMPLES; i++) {
        fixture_run_to(&fixture, samples[i]);
        digests[i] = fixture_digest(&fixture);
        images[i] = machine_save(fixture.machine);
    }
    unsigned seed = 2;
    for (size_t round = 0; round < RESTORES; round++) {
        size_t to = rand_r(&seed) % SAMPLES;
        size_t from = to - rand_r(&seed) % (to < 4 ? to + 1 : 5);
        machine_restore(fixture.machine, images[from]);
        assert_int_equal(fixture_digest(&fixture), digests[from]);
        fixture_run_to(&fixture, samples[to]);
        assert_int_equal(fixture_digest(&fixture), digests[to]);
    }
    for (size_t i = 0; i < SAMPLES; i++)
        machine_image_destroy(images[i]);
    fixture_free(&fixture);
}

typedef struct {
    unsigned tag;
    unsigned arrivals;
} RaceWatcher;

static void hook_race(void *context, Process *process, const MappedFile *file) {
    Elf elf;
    ElfSymbol race;
    assert_true(elf_open(&elf, file->bytes, file->size));
    assert_true(elf_find_symbol(&elf, "race", &race));
    process_add_hook(process, file->base + race.address, ((RaceWatcher *)context)->tag);
}

static void arrive(void *context, Thread *thread, GuestAddress address) {
    assert_int_equal(thread_registers(thread)->rip, address);
    ((RaceWatcher *)context)->arrivals++;
    machine_pause(process_machine(thread_process(thread)));
}

static void assert_counter(const Fixture *fixture, bool whole) {
    char *output = fixture_output(fixture);
    assert_non_null(strstr(output, "one\nlog holds 4 "));
    assert_int_equal(strstr(output, "counter 80000,") != NULL, whole);
    free(output);
}

static void a_chosen_thread_runs_alone_and_a_replay_repeats_it(void **engine) {
    Fixture fixture = fixture_start(*engine, false);
    Machine *machine = fixture.machine;
    RaceWatcher watcher = {0};
    watcher.tag = machine_add_observer(
        machine, &(MachineObserver){&watcher, .mapped = hook_race, .hook_stopped = arrive});
    fixture_run_to(&fixture, 1);
    MachineImage *start = machine_save(machine);
    fixture_run_to(&fixture, UINT64_MAX);
    assert_counter(&fixture, false);

    machine_restore(machine, start);
    assert_int_equal(machine_run(machine, UINT64_MAX), MACHINE_OBSERVER);
    machine_choose_thread(machine, 3);
    assert_int_equal(thread_number(machine_current_thread(machine)), 3);
    fixture_run_to(&fixture, UINT64_MAX);
    assert_counter(&fixture, true);
    uint64_t digest = fixture_digest(&fixture);

    machine_restore(machine, start);
    fixture_run_to(&fixture, UINT64_MAX);
    assert_int_equal(fixture_digest(&fixture), digest);
    assert_int_equal(watcher.arrivals, 3 * 2);
    machine_image_destroy(start);
    fixture_free(&fixture);
}

static void a_restore_keeps_what_was_mounted_since(void **engine) {
    Fixture fixture = fixture_start(*engine, false);
    MachineImage *image = machine_save(fixture.machine);
    file_system_mount(fixture.files, "/usr/late", 2, 2, false);
    file_system_supply(fixture.files, 2, 0, (const uint8_t *)"hi", 2);
    machine_restore(fixture.machine, image);
    size_t size;
    char *text = (char *)file_system_read(fixture.files, "/usr/late", &size);
    assert_string_equal(text, "hi");
    free(text);
    machine_image_destroy(image);
    fixture_free(&fixture);
}

static int run_on(char *engine) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(budgets_and_needs_change_nothing, engine),
        cmocka_unit_test_prestate(any_image_leads_to_any_later_state, engine),
        cmocka_unit_test_prestate(a_chosen_thread_runs_alone_and_a_replay_repeats_it, engine),
        cmocka_unit_test_prestate(a_restore_keeps_what_was_mounted_since, engine),
    };
    return cmocka_run_group_tests_name(engine, tests, NULL, NULL);
}

int main(void) {
    return run_on("unicorn") + run_on("core");
}
