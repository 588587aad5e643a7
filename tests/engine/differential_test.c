// Seeded random instructions must leave the same registers, defined flags and memory on the core
// as on Unicorn and on the host's processor. Where those two differ, the processor is right. The
// core is also tried in WebAssembly, with translation forced off and on.
//
// A first argument multiplies the number of trials, and a second picks suites by name.
#include <inttypes.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "emulator/support/memory.h"
#include "tests/engine/trial.h"

#include <cmocka.h>

enum { TRIALS = 12000, UNICORN_TRIALS = 1500, WASM_TRIALS = 800, FAILURES_SHOWN = 40 };

typedef struct {
    const char *name;
    InstructionGroup group;
    CpuMode mode;
    unsigned instructions;
    unsigned scale;
} Suite;

typedef struct {
    const char *name; // NULL while there is no difference.
    unsigned index;
    uint64_t before, got, wanted;
} Difference;

static void note(Difference *first, Difference next) {
    if (!first->name && next.got != next.wanted)
        *first = next;
}

static bool neighbours(Float80 a, Float80 b) {
    const uint64_t fraction = UINT64_MAX >> 1;
    unsigned __int128 x = (unsigned __int128)a.sign_exponent << 63 | (a.significand & fraction);
    unsigned __int128 y = (unsigned __int128)b.sign_exponent << 63 | (b.significand & fraction);
    return x - y + 1 <= 2;
}

#define COMPARE(label, index, field, mask)                                                         \
    note(&first, (Difference){label, index, trial->start.field, got->field & (mask),               \
                              wanted->field & (mask)})

// Unicorn keeps no floating-point exception flags, so only the processor is asked about those.
static Difference compare(const Trial *trial, const TrialState *got, const TrialState *wanted,
                          bool exceptions) {
    Difference first = {0};
    uint64_t all = UINT64_MAX;
    uint64_t kept = exceptions ? all : ~UINT64_C(0x27f);
    COMPARE("ending", 0, ending, all);
    COMPARE("rip", 0, registers.rip, all);
    for (unsigned i = 0; i < 16; i++) {
        COMPARE("general", i, registers.general[i], all);
        COMPARE("xmm low", i, registers.xmm[i].u64[0], all);
        COMPARE("xmm high", i, registers.xmm[i].u64[1], all);
    }
    if (wanted->ending == ENDED_NORMALLY)
        COMPARE("rflags", 0, registers.rflags, ~trial->undefined_flags);
    for (unsigned i = 0; i < 8; i++) {
        if (trial->approximate &&
            neighbours(got->registers.x87.data[i], wanted->registers.x87.data[i]))
            continue;
        COMPARE("x87 exponent", i, registers.x87.data[i].sign_exponent, all);
        COMPARE("x87 significand", i, registers.x87.data[i].significand, all);
    }
    COMPARE("x87 in use", 0, registers.x87.in_use, all);
    COMPARE("x87 control", 0, registers.x87.control, all);
    COMPARE("x87 status", 0, registers.x87.status, ~trial->undefined_status & kept);
    COMPARE("mxcsr", 0, registers.mxcsr, kept);
    bool same_data = memcmp(got->data, wanted->data, TRIAL_DATA_SIZE) == 0;
    for (unsigned i = 0; !same_data && i < TRIAL_DATA_SIZE; i++)
        if (TRIAL_DATA + i - trial->undefined_address >= trial->undefined_size)
            COMPARE("memory", i, data[i], all);
    return first;
}

static void show(const Trial *trial, uint64_t seed, Difference difference) {
    printf("seed %" PRIu64 " [%s]", seed, trial->name);
    for (unsigned i = 0; i < trial->size; i++)
        printf(" %02x", trial->code[i]);
    printf(": %s %u was %" PRIx64 ", became %" PRIx64 ", should be %" PRIx64 "\n", difference.name,
           difference.index, difference.before, difference.got, difference.wanted);
}

static void generate(const Suite *suite, uint64_t seed, Trial *trial) {
    trial_generate(trial, seed << 20, suite->mode, suite->group, suite->instructions);
}

// Returns a file of FORCED_TIERS results for each trial.
static FILE *run_in_wasm(const Suite *suite, uint64_t count) {
    char given[] = "/tmp/memwalk-trials-XXXXXX", answered[] = "/tmp/memwalk-results-XXXXXX";
    FILE *trials = fdopen(mkstemp(given), "wb"), *results = fdopen(mkstemp(answered), "rb");
    for (uint64_t seed = 0; seed < count; seed++) {
        Trial trial;
        generate(suite, seed, &trial);
        PortableTrial portable = {trial.start, .mode = trial.mode};
        memcpy(portable.code, trial.code, sizeof trial.code);
        assert_int_equal(fwrite(&portable, sizeof portable, 1, trials), 1);
    }
    assert_int_equal(fclose(trials), 0);
    char *words[] = {"node", "build/wasm/tests/engine/run-trials.cjs", given, answered, NULL};
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0)
        waitpid(child, &status, 0);
    unlink(given);
    unlink(answered);
    assert_int_equal(status, 0);
    return results;
}

static void compare_wasm_tiers(const Suite *suite) {
    uint64_t count = (uint64_t)WASM_TRIALS * suite->scale;
    FILE *results = run_in_wasm(suite, count);
    unsigned failures = 0;
    for (uint64_t seed = 0; seed < count; seed++) {
        Trial trial;
        TrialState on_host;
        TrialState in_tier[FORCED_TIERS];
        generate(suite, seed, &trial);
        host_cpu_run(&trial, &on_host);
        assert_int_equal(fread(in_tier, sizeof in_tier, 1, results), 1);
        for (unsigned tier = 0; tier < FORCED_TIERS; tier++) {
            Difference difference = compare(&trial, &in_tier[tier], &on_host, true);
            if (difference.name && failures++ < FAILURES_SHOWN) {
                printf("WebAssembly, %s: ", tier ? "translated" : "interpreted");
                show(&trial, seed, difference);
            }
        }
    }
    assert_int_equal(fclose(results), 0);
    assert_int_equal(failures, 0);
}

static void run_suite(void **state) {
    const Suite *suite = *state;
    compare_wasm_tiers(suite);
    Runner core = runner_create("core", suite->mode);
    Runner unicorn = runner_create("unicorn", suite->mode);
    unsigned failures = 0;
    unsigned settled = 0;
    unsigned completed = 0;
    for (uint64_t seed = 0; seed < (uint64_t)TRIALS * suite->scale; seed++) {
        Trial trial;
        TrialState on_core;
        TrialState other;
        generate(suite, seed, &trial);
        runner_run(core, &trial, &on_core);
        if (seed < UNICORN_TRIALS) {
            runner_run(unicorn, &trial, &other);
            settled += compare(&trial, &on_core, &other, false).name != NULL;
        }
        host_cpu_run(&trial, &other);
        completed += other.ending == ENDED_NORMALLY;
        Difference difference = compare(&trial, &on_core, &other, true);
        if (difference.name && failures++ < FAILURES_SHOWN)
            show(&trial, seed, difference);
    }
    runner_destroy(core);
    runner_destroy(unicorn);
    printf("Unicorn differed in %u of %d trials, which the processor settled\n", settled,
           UNICORN_TRIALS);
    assert_int_equal(failures, 0);
    // Either would mean that the trials have stopped testing anything.
    assert_true(completed > TRIALS * suite->scale / 2);
    assert_true(suite->instructions > 1 || settled < UNICORN_TRIALS / 3);
}

int main(int count, char **arguments) {
    Suite suites[] = {
        {"integer", GROUP_INTEGER, MODE_64, 1, 0},
        {"integer, 32-bit", GROUP_INTEGER, MODE_32, 1, 0},
        {"integer sequences", GROUP_INTEGER, MODE_64, 8, 0},
        {"integer sequences, 32-bit", GROUP_INTEGER, MODE_32, 8, 0},
        {"SSE2", GROUP_SSE, MODE_64, 1, 0},
        {"SSE2, 32-bit", GROUP_SSE, MODE_32, 1, 0},
        {"SSE2 sequences", GROUP_SSE, MODE_64, 6, 0},
        {"x87", GROUP_X87, MODE_64, 1, 0},
        {"x87, 32-bit", GROUP_X87, MODE_32, 1, 0},
        {"x87 sequences", GROUP_X87, MODE_64, 4, 0},
    };
    struct CMUnitTest tests[COUNT_OF(suites)];
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        suites[i].scale = count > 1 ? strtoul(arguments[1], NULL, 10) : 1;
        tests[i] = (struct CMUnitTest){suites[i].name, run_suite, .initial_state = &suites[i]};
    }
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
