// Decoding code in blocks, and keeping them, must never show.
#include "tests/core/rig.h"

static int set_up(void **state) {
    Rig *rig = *state = malloc(sizeof *rig);
    *rig = rig_create();
    return 0;
}

static int tear_down(void **state) {
    rig_destroy(*state);
    free(*state);
    return 0;
}

static void every_cut_gives_the_state_of_single_steps(void **state) {
    enum { STEPS = 60 };
    Rig *rig = *state;
    rig_load(rig, CODE,
             ASSEMBLE("1: add $0x7ffffff1, eax; nop; nop; call 2f; cmp eax, ecx; jne 1b; jmp 1b;"
                      "2: push rax; shl $3, ecx; adc (rsp), ecx; endbr64; pop rdx; ret"));
    EngineImage *start = engine_save(rig->engine);
    Registers *stepped = calloc(STEPS, sizeof *stepped);
    for (unsigned i = 0; i < STEPS; i++, engine_run(rig->engine, 1))
        stepped[i] = *rig->registers;
    for (unsigned i = 0; i < STEPS; i++) {
        engine_restore(rig->engine, start);
        assert_int_equal(engine_run(rig->engine, i).reason, STOP_BUDGET);
        assert_int_equal(engine_instruction_count(rig->engine), i);
        assert_memory_equal(rig->registers, &stepped[i], offsetof(Registers, mxcsr));
    }
    free(stepped);
    engine_image_destroy(start);
}

static void a_fault_in_mid_block_leaves_exact_flags(void **state) {
    Rig *rig = *state;
    EngineStop stop =
        rig_run(rig, ASSEMBLE("mov $1, eax; sub $2, eax; adc eax, (rbx); xor eax, eax"));
    assert_int_equal(stop.reason, STOP_MEMORY);
    assert_int_equal(stop.protection, PROTECT_WRITE);
    assert_int_equal(engine_instruction_count(rig->engine), 2);
    assert_int_equal(rig->registers->rflags, 0x202 | FLAG_CF | FLAG_PF | FLAG_AF | FLAG_SF);
}

static void an_instruction_may_cross_into_a_page_that_changes(void **state) {
    Rig *rig = *state;
    const GuestAddress start = CODE + PAGE - 3;
    engine_patch(rig->engine, start, "\xb8\x01\x02", 3); // The start of mov $..., %eax.
    rig->registers->rip = start;
    EngineStop stop = engine_run(rig->engine, 1);
    assert_int_equal(stop.reason, STOP_MEMORY);
    assert_int_equal(stop.address, CODE + PAGE);
    assert_int_equal(rig->registers->rip, start);
    engine_map(rig->engine, CODE + PAGE, PAGE, READ_EXECUTE, NULL, 0);
    for (uint16_t upper = 3; upper < 6; upper++) {
        engine_patch(rig->engine, CODE + PAGE, &upper, sizeof upper);
        rig->registers->rip = start;
        engine_run(rig->engine, 1);
        assert_int_equal(rig->registers->general[RAX], upper << 16 | 0x0201);
    }
}

static void engines_with_different_code_at_one_address_take_turns(void **state) {
    Rig *rig = *state;
    engine_map(rig->engine, CODE + PAGE, PAGE, READ_EXECUTE, NULL, 0);
    rig_load(rig, CODE + PAGE, ASSEMBLE("add $1, eax; ret"));
    rig_load(rig, CODE, ASSEMBLE("1: call 1b + 4096; jmp 1b"));
    Rig child = {.engine = engine_fork(rig->engine)};
    child.registers = engine_registers(child.engine);
    rig_load(&child, CODE + PAGE, ASSEMBLE("add $100, eax; ret"));
    child.registers->rip = CODE;
    for (unsigned turn = 0; turn < 5; turn++) {
        engine_run(rig->engine, 40);
        engine_run(child.engine, 40);
    }
    assert_int_equal(rig->registers->general[RAX], 50);
    assert_int_equal(child.registers->general[RAX], 5000);
    engine_destroy(child.engine);
}

static void code_that_keeps_changing_stays_right(void **state) {
    Rig *rig = *state;
    engine_protect(rig->engine, CODE, PAGE, READ_WRITE | PROTECT_EXECUTE);
    rig_run(rig, ASSEMBLE("mov $1000, ecx; 1: mov ecx, 2f + 1(rip); 2: add $0x1000, eax; loop 1b"));
    assert_int_equal(rig->registers->general[RAX], 500500);
}

static void taking_away_execution_stops_linked_code(void **state) {
    Rig *rig = *state;
    assert_int_equal(rig_run(rig, ASSEMBLE("1: jmp 1b")).reason, STOP_BUDGET);
    engine_protect(rig->engine, CODE, PAGE, PROTECT_READ);
    EngineStop stop = engine_run(rig->engine, 10);
    assert_int_equal(stop.access, ACCESS_PROTECTED);
    assert_int_equal(stop.protection, PROTECT_EXECUTE);
}

static bool hook_the_next_instruction(void *context, GuestAddress address, unsigned tags) {
    Rig *rig = context;
    engine_add_hook(rig->engine, address + 1, tags + 1);
    return tags == 3;
}

static void a_handler_may_hook_its_own_block(void **state) {
    Rig *rig = *state;
    engine_set_handlers(rig->engine, (EngineHandlers){hook_the_next_instruction, NULL, rig});
    engine_add_hook(rig->engine, CODE + 1, 1);
    assert_int_equal(rig_run(rig, ASSEMBLE("nop; nop; cld; nop; nop")).reason, STOP_HOOK);
    assert_int_equal(rig->registers->rip, CODE + 3);
    assert_int_equal(engine_instruction_count(rig->engine), 3);
}

static void a_repeat_resumes_after_a_fault(void **state) {
    Rig *rig = *state;
    rig->registers->general[RDI] = STACK_TOP - 6002;
    EngineStop stop = rig_run(rig, ASSEMBLE("mov $0x04030201, eax; mov $2000, ecx; rep stosl"));
    assert_int_equal(stop.address, STACK_TOP);
    assert_int_equal(rig->registers->general[RCX], 500);
    engine_map(rig->engine, STACK_TOP, PAGE, READ_WRITE, NULL, 0);
    assert_int_equal(engine_run(rig->engine, 10).reason, STOP_BREAKPOINT);
    assert_int_equal(engine_instruction_count(rig->engine), 4);
    uint32_t words[2001];
    engine_read(rig->engine, STACK_TOP - 6002, words, sizeof words);
    for (unsigned i = 0; i <= 2000; i++)
        assert_int_equal(words[i], i < 2000 ? 0x04030201 : 0);
}

static void an_unmasked_float_exception_stops(void **state) {
    Rig *rig = *state;
    rig->registers->mxcsr &= ~(1U << 9); // Division by zero.
    rig->registers->xmm[0].f64[0] = 1;
    assert_int_equal(rig_run(rig, ASSEMBLE("divsd xmm1, xmm0")).reason, STOP_ARITHMETIC);
    assert_true(rig->registers->xmm[0].f64[0] == 1);
}

// The sanitizers are the main check here.
static void random_bytes_never_pass_their_budget(void **state) {
    Rig *rig = *state;
    unsigned seed = 1;
    for (CpuMode mode = MODE_64; mode <= MODE_32; mode++) {
        Engine *engine = engine_create(rig->backend, mode);
        engine_map(engine, CODE, PAGE, READ_WRITE | PROTECT_EXECUTE, NULL, 0);
        for (unsigned trial = 0; trial < 30000; trial++) {
            uint8_t bytes[24];
            for (size_t i = 0; i < sizeof bytes; i++)
                bytes[i] = rand_r(&seed) % 6 ? rand_r(&seed) : 0x0f;
            engine_patch(engine, CODE + PAGE - sizeof bytes, bytes, sizeof bytes);
            for (unsigned i = 0; i < 8; i++)
                engine_registers(engine)->general[i] = CODE + rand_r(&seed) % PAGE;
            engine_registers(engine)->rip = CODE + PAGE - sizeof bytes;
            uint64_t before = engine_instruction_count(engine);
            bool ran_out = engine_run(engine, 5).reason == STOP_BUDGET;
            assert_in_range(engine_instruction_count(engine) - before, ran_out ? 5 : 0, 5);
        }
        engine_destroy(engine);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_cut_gives_the_state_of_single_steps),
        TEST(a_fault_in_mid_block_leaves_exact_flags),
        TEST(an_instruction_may_cross_into_a_page_that_changes),
        TEST(engines_with_different_code_at_one_address_take_turns),
        TEST(code_that_keeps_changing_stays_right),
        TEST(taking_away_execution_stops_linked_code),
        TEST(a_handler_may_hook_its_own_block),
        TEST(a_repeat_resumes_after_a_fault),
        TEST(an_unmasked_float_exception_stops),
        TEST(random_bytes_never_pass_their_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
