// The rules of engine.h, checked on every backend.
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include "emulator/engine/cpuid.h"
#include "emulator/engine/engine.h"
#include "emulator/support/memory.h"

#include <cmocka.h>

enum { CODE = 0x400000, DATA = 0x600000, SPARE = 0x800000, PAGE = GUEST_PAGE_SIZE };
enum { READ_WRITE = PROTECT_READ | PROTECT_WRITE, READ_EXECUTE = PROTECT_READ | PROTECT_EXECUTE };

typedef struct {
    EngineBackend *backend;
    Engine *engine;
    Registers *registers;
    unsigned calls;
    unsigned tags;
    uint64_t count_at_call;
    GuestAddress written;
    bool stop;
} Rig;

static bool on_hook(void *context, GuestAddress address, unsigned tags) {
    Rig *rig = context;
    assert_int_equal(rig->registers->rip, address);
    rig->calls++;
    rig->tags = tags;
    rig->count_at_call = engine_instruction_count(rig->engine);
    return rig->stop;
}

static bool on_watch(void *context, GuestAddress address, uint64_t size) {
    (void)size;
    Rig *rig = context;
    rig->calls++;
    rig->written = address;
    return rig->stop;
}

static void boot(Rig *rig, CpuMode mode) {
    rig->engine = engine_create(rig->backend, mode);
    rig->registers = engine_registers(rig->engine);
    engine_map(rig->engine, CODE, PAGE, READ_EXECUTE, NULL, 0);
    engine_map(rig->engine, DATA, PAGE, READ_WRITE, NULL, 0);
    engine_set_handlers(rig->engine, (EngineHandlers){on_hook, on_watch, rig});
    rig->registers->general[RSP] = DATA + PAGE;
    rig->registers->general[RBX] = DATA;
}

static int set_up(void **state) {
    Rig *rig = memory_zeroed(1, sizeof *rig);
    rig->backend = engine_backend_create(*state);
    boot(rig, MODE_64);
    *state = rig;
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    engine_destroy(rig->engine);
    engine_backend_destroy(rig->backend);
    free(rig);
    return 0;
}

static void load_bytes(Rig *rig, const char *code, size_t size) {
    assert_int_equal(engine_patch(rig->engine, CODE, code, size), ACCESS_OK);
    rig->registers->rip = CODE;
    rig->registers->hook_called = false;
}

#define LOAD(rig, code) load_bytes(rig, code, sizeof(code) - 1)
#define SYSCALL "\x0f\x05"
#define COUNT_FOREVER "\x48\xff\xc0\x48\x89\x03\xeb\xf8" // inc rax; mov [rbx], rax; jmp back

static EngineStop expect_stop(Rig *rig, uint64_t budget, StopReason reason, GuestAddress rip,
                              uint64_t count) {
    EngineStop stop = engine_run(rig->engine, budget);
    assert_int_equal(stop.reason, reason);
    assert_int_equal(rig->registers->rip, rip);
    assert_int_equal(engine_instruction_count(rig->engine), count);
    return stop;
}

static uint64_t word_at(Engine *engine, GuestAddress address) {
    uint64_t word = 0;
    assert_int_equal(engine_read(engine, address, &word, sizeof word), ACCESS_OK);
    return word;
}

static void budgets_are_exact(void **state) {
    Rig *rig = *state;
    LOAD(rig, COUNT_FOREVER);
    expect_stop(rig, 0, STOP_BUDGET, CODE, 0);
    expect_stop(rig, 1, STOP_BUDGET, CODE + 3, 1);
    expect_stop(rig, 3001, STOP_BUDGET, CODE + 6, 3002);
    assert_int_equal(word_at(rig->engine, DATA), 1001);
}

static void flags_survive_a_stop(void **state) {
    Rig *rig = *state;
    // xor eax, eax; sub eax, 1; nop; setc cl; adc edx, 5
    LOAD(rig, "\x31\xc0\x83\xe8\x01\x90\x0f\x92\xc1\x83\xd2\x05" SYSCALL);
    expect_stop(rig, 3, STOP_BUDGET, CODE + 6, 3);
    assert_int_equal(rig->registers->rflags, 0x202 | FLAG_CF | FLAG_PF | FLAG_AF | FLAG_SF);
    expect_stop(rig, 1, STOP_BUDGET, CODE + 9, 4);
    expect_stop(rig, 9, STOP_SYSCALL, CODE + 14, 6);
    assert_int_equal(rig->registers->general[RDX], 6);
}

static void a_repeat_counts_once(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\xf3\xaa\xf3\xaa\xeb\xfe"); // rep stosb twice; jmp to itself
    rig->registers->general[RAX] = 7;
    rig->registers->general[RCX] = 100;
    rig->registers->general[RDI] = DATA;
    engine_add_hook(rig->engine, CODE, 1);
    expect_stop(rig, 1, STOP_BUDGET, CODE + 2, 1);
    assert_int_equal(word_at(rig->engine, DATA + 96), 0x07070707);
    expect_stop(rig, 6, STOP_BUDGET, CODE + 4, 7);
    assert_int_equal(rig->calls, 1);
}

static void the_processor_is_the_same_everywhere(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\xb8\x01\0\0\0\x0f\xa2\x89\xd6\x0f\x31\xcc"); // cpuid(1); mov esi, edx; rdtsc; int3
    expect_stop(rig, 9, STOP_BREAKPOINT, CODE + 12, 5);
    assert_int_equal(rig->registers->general[RSI], cpuid_query(1).edx);
    assert_int_equal(rig->registers->general[RAX], 3);
}

static void hooks_fire_once_on_arrival(void **state) {
    Rig *rig = *state;
    LOAD(rig, COUNT_FOREVER);
    expect_stop(rig, 30, STOP_BUDGET, CODE, 30);
    engine_add_hook(rig->engine, CODE + 3, 1);
    engine_add_hook(rig->engine, CODE + 3, 4);
    expect_stop(rig, 1, STOP_BUDGET, CODE + 3, 31);
    assert_int_equal(rig->calls, 1);
    assert_int_equal(rig->tags, 5);
    engine_remove_hook(rig->engine, CODE + 3, 1);
    rig->stop = true;
    expect_stop(rig, 100, STOP_HOOK, CODE + 3, 34);
    assert_int_equal(rig->calls, 2);
    assert_int_equal(rig->tags, 4);
    assert_int_equal(rig->count_at_call, 34);
    engine_remove_hook(rig->engine, CODE + 3, 4);
    expect_stop(rig, 30, STOP_BUDGET, CODE + 3, 64);
    assert_int_equal(rig->calls, 2);
}

static void watches_stop_after_the_write(void **state) {
    Rig *rig = *state;
    LOAD(rig, COUNT_FOREVER);
    engine_add_watch(rig->engine, DATA + 7, 2);
    rig->stop = true;
    expect_stop(rig, 100, STOP_WATCH, CODE + 6, 2);
    assert_int_equal(word_at(rig->engine, DATA), 1);
    assert_int_equal(rig->written, DATA);
    engine_write(rig->engine, DATA + 9, "x", 1);
    assert_int_equal(rig->calls, 1);
    engine_write(rig->engine, DATA + 8, "x", 1);
    assert_int_equal(rig->calls, 2);
    engine_clear_watches(rig->engine);
    expect_stop(rig, 30, STOP_BUDGET, CODE + 6, 32);
}

static void a_memory_fault_can_be_retried(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\x90\x31\xc9\xff\x00\x53" SYSCALL); // nop; xor ecx, ecx; inc dword [rax]; push rbx
    rig->registers->general[RAX] = SPARE + 8;
    rig->registers->general[RSP] = SPARE;
    EngineStop stop = expect_stop(rig, 9, STOP_MEMORY, CODE + 3, 2);
    assert_int_equal(stop.access, ACCESS_UNMAPPED);
    assert_int_equal(stop.address, SPARE + 8);
    assert_true(rig->registers->rflags & FLAG_ZF);
    engine_map(rig->engine, SPARE, PAGE, PROTECT_READ, NULL, 0);
    stop = expect_stop(rig, 9, STOP_MEMORY, CODE + 3, 2);
    assert_int_equal(stop.access, ACCESS_PROTECTED);
    assert_int_equal(stop.protection, PROTECT_WRITE);
    engine_protect(rig->engine, SPARE, PAGE, READ_WRITE);
    expect_stop(rig, 9, STOP_MEMORY, CODE + 5, 3);
    assert_int_equal(rig->registers->general[RSP], SPARE);
    engine_map(rig->engine, SPARE - PAGE, PAGE, READ_WRITE, NULL, 0);
    expect_stop(rig, 9, STOP_SYSCALL, CODE + 8, 5);
    assert_int_equal(word_at(rig->engine, SPARE + 8), 1);
}

static void a_wild_jump_faults_at_its_target(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\xff\xe3"); // jmp rbx
    expect_stop(rig, 1, STOP_BUDGET, DATA, 1);
    EngineStop stop = expect_stop(rig, 1, STOP_MEMORY, DATA, 1);
    assert_int_equal(stop.access, ACCESS_PROTECTED);
    assert_int_equal(stop.protection, PROTECT_EXECUTE);
    LOAD(rig, "\x90\xff\xd0"); // nop; call rax
    assert_int_equal(expect_stop(rig, 9, STOP_MEMORY, 0, 3).access, ACCESS_UNMAPPED);
}

static void exceptions_stop_at_the_instruction(void **state) {
    Rig *rig = *state;
    for (unsigned i = 1; i <= 3; i++) {
        LOAD(rig, "\x90\xf7\xf1"); // nop; div ecx
        expect_stop(rig, 9, STOP_ARITHMETIC, CODE + 1, i);
    }
    LOAD(rig, "\x90\xf4"); // nop; hlt
    expect_stop(rig, 9, STOP_PROTECTION, CODE + 1, 4);
    LOAD(rig, "\x90\x0f\x0b"); // nop; ud2
    EngineStop stop = expect_stop(rig, 9, STOP_ILLEGAL, CODE + 1, 5);
    assert_true(stop.byte_count >= 2);
    assert_memory_equal(stop.bytes, "\x0f\x0b", 2);
}

static void code_can_rewrite_itself(void **state) {
    Rig *rig = *state;
    engine_protect(rig->engine, CODE, PAGE, READ_WRITE | PROTECT_EXECUTE);
    LOAD(rig, "\x04\x01\xfe\x05\xf9\xff\xff\xff\xeb\xf6"); // add al, 1; inc that 1; jmp back
    expect_stop(rig, 12, STOP_BUDGET, CODE, 12);
    assert_int_equal(rig->registers->general[RAX], 1 + 2 + 3 + 4);
}

typedef struct {
    PageSource base;
    uint8_t bytes[PAGE];
    bool arrived;
} LatePage;

static const uint8_t *late_page(PageSource *source, uint64_t offset) {
    LatePage *late = (LatePage *)source;
    return late->arrived && offset == PAGE ? late->bytes : NULL;
}

static void a_page_may_arrive_late(void **state) {
    Rig *rig = *state;
    LatePage late = {.base = {.page = late_page, .references = 1}, .bytes = {41}};
    engine_map(rig->engine, SPARE - PAGE, 2 * PAGE, READ_WRITE, &late.base, 0);
    engine_unmap(rig->engine, SPARE - PAGE, PAGE);
    LOAD(rig, "\xff\x00" SYSCALL); // inc dword [rax]
    rig->registers->general[RAX] = SPARE;
    assert_int_equal(expect_stop(rig, 9, STOP_MEMORY, CODE, 0).access, ACCESS_NEEDS_DATA);
    assert_int_equal(engine_write(rig->engine, SPARE, "x", 1), ACCESS_NEEDS_DATA);
    late.arrived = true;
    expect_stop(rig, 9, STOP_SYSCALL, CODE + 4, 2);
    assert_int_equal(word_at(rig->engine, SPARE), 42);
    assert_int_equal(late.bytes[0], 41);
    engine_unmap(rig->engine, SPARE, PAGE);
    assert_int_equal(late.base.references, 1);
}

static void mappings_are_sparse_and_movable(void **state) {
    Rig *rig = *state;
    const uint64_t far = UINT64_C(1) << 40;
    assert_true(engine_map(rig->engine, far, far / 16, READ_WRITE, NULL, 0));
    assert_int_equal(engine_write(rig->engine, far + PAGE - 2, "\1\2\3\4", 4), ACCESS_OK);
    assert_true(engine_backend_memory_used(rig->backend) < 1 << 22);
    engine_move(rig->engine, far, SPARE, 2 * PAGE);
    assert_int_equal(word_at(rig->engine, SPARE + PAGE - 2), 0x04030201);
    assert_int_equal(engine_write(rig->engine, far, "x", 1), ACCESS_UNMAPPED);
    assert_int_equal(engine_write(rig->engine, CODE, "x", 1), ACCESS_PROTECTED);
    engine_map(rig->engine, SPARE + PAGE, PAGE, READ_WRITE, NULL, 0);
    assert_int_equal(word_at(rig->engine, SPARE + PAGE - 2), 0x0201);
}

static void thousands_of_mappings_work(void **state) {
    Rig *rig = *state;
    enum { MAPPINGS = 4500 };
    // mov [rax], rax; add rax, 2 pages; jmp back
    LOAD(rig, "\x48\x89\x00\x48\x05\x00\x20\0\0\xeb\xf5");
    for (uint64_t i = 0; i < MAPPINGS; i++)
        engine_map(rig->engine, SPARE + i * 2 * PAGE, PAGE, READ_WRITE, NULL, 0);
    rig->registers->general[RAX] = SPARE;
    expect_stop(rig, UINT64_MAX, STOP_MEMORY, CODE, 3 * MAPPINGS);
    assert_int_equal(word_at(rig->engine, SPARE + 4000 * PAGE), SPARE + 4000 * PAGE);
}

static void memory_has_a_limit(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\x48\x89\x00\x48\x05\x00\x10\0\0\xeb\xf5"); // Writes to one page after another.
    engine_backend_limit_memory(rig->backend, 1 << 22);
    engine_map(rig->engine, SPARE, 1 << 26, READ_WRITE, NULL, 0);
    rig->registers->general[RAX] = SPARE;
    EngineStop stop = engine_run(rig->engine, UINT64_MAX);
    assert_int_equal(stop.reason, STOP_MEMORY);
    assert_int_equal(stop.access, ACCESS_OUT_OF_MEMORY);
}

static void a_fork_goes_its_own_way(void **state) {
    Rig *rig = *state;
    LOAD(rig, COUNT_FOREVER);
    expect_stop(rig, 30, STOP_BUDGET, CODE, 30);
    Engine *child = engine_fork(rig->engine);
    engine_run(child, 30);
    expect_stop(rig, 3, STOP_BUDGET, CODE, 33);
    assert_int_equal(word_at(child, DATA), 20);
    assert_int_equal(word_at(rig->engine, DATA), 11);
    engine_destroy(child);
}

static void an_image_brings_everything_back(void **state) {
    Rig *rig = *state;
    LOAD(rig, COUNT_FOREVER);
    expect_stop(rig, 30, STOP_BUDGET, CODE, 30);
    EngineImage *image = engine_save(rig->engine);
    for (int i = 0; i < 2; i++) {
        expect_stop(rig, 30, STOP_BUDGET, CODE, 60);
        assert_int_equal(word_at(rig->engine, DATA), 20);
        LOAD(rig, SYSCALL);
        expect_stop(rig, 30, STOP_SYSCALL, CODE + 2, 61);
        engine_unmap(rig->engine, DATA, PAGE);
        engine_map(rig->engine, SPARE, PAGE, READ_WRITE, NULL, 0);
        engine_restore(rig->engine, image);
        assert_int_equal(word_at(rig->engine, DATA), 10);
        assert_int_equal(engine_write(rig->engine, SPARE, "x", 1), ACCESS_UNMAPPED);
    }
    engine_image_destroy(image);
}

static void thread_pointers_work_in_both_modes(void **state) {
    Rig *rig = *state;
    LOAD(rig, "\x64\x89\x1c\x25\x08\0\0\0" SYSCALL); // mov fs:[8], ebx
    rig->registers->fs_base = DATA;
    expect_stop(rig, 9, STOP_SYSCALL, CODE + 10, 2);
    assert_int_equal(word_at(rig->engine, DATA + 8), DATA);
    engine_destroy(rig->engine);
    boot(rig, MODE_32);
    LOAD(rig, "\x8e\xe8\x40\x65\xa3\x08\0\0\0\xcd\x80"); // mov gs, eax; inc eax; mov gs:[8], eax
    rig->registers->general[RAX] = 0x63;
    rig->registers->gs_base = DATA;
    expect_stop(rig, 9, STOP_SYSCALL, CODE + 11, 4);
    assert_int_equal(word_at(rig->engine, DATA + 8), 0x64);
}

static int run_on(char *backend) {
#define RULE(name) cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, backend)
    const struct CMUnitTest tests[] = {
        RULE(budgets_are_exact),
        RULE(flags_survive_a_stop),
        RULE(a_repeat_counts_once),
        RULE(the_processor_is_the_same_everywhere),
        RULE(hooks_fire_once_on_arrival),
        RULE(watches_stop_after_the_write),
        RULE(a_memory_fault_can_be_retried),
        RULE(a_wild_jump_faults_at_its_target),
        RULE(exceptions_stop_at_the_instruction),
        RULE(code_can_rewrite_itself),
        RULE(a_page_may_arrive_late),
        RULE(mappings_are_sparse_and_movable),
        RULE(thousands_of_mappings_work),
        RULE(memory_has_a_limit),
        RULE(a_fork_goes_its_own_way),
        RULE(an_image_brings_everything_back),
        RULE(thread_pointers_work_in_both_modes),
    };
    return cmocka_run_group_tests_name(backend, tests, NULL, NULL);
}

int main(void) {
    return run_on("unicorn") + run_on("core");
}
