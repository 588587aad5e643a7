// Runs a trial on the real processor. A signal handler's context is the one portable way to load
// and read every register at once: one signal swaps the trial in, and its ending swaps it out.
#include <assert.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "tests/engine/trial.h"

enum { SELECTOR_CODE_32 = 0x23, SELECTOR_DATA = 0x2b, VISIBLE_FLAGS = 0xed7 };

static const int general_slots[] = {
    REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
};
static const int signals[] = {SIGUSR1, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

// A signal handler takes no argument of ours.
static struct {
    const Trial *trial;
    TrialState *result;
    gregset_t general;
    struct _libc_fpstate floating;
} current;

static void enter(mcontext_t *context) {
    const Registers *registers = &current.trial->start.registers;
    struct _libc_fpstate *floating = context->fpregs;
    memcpy(current.general, context->gregs, sizeof current.general);
    current.floating = *floating;
    for (int i = 0; i < 16; i++)
        context->gregs[general_slots[i]] = (greg_t)registers->general[i];
    context->gregs[REG_RIP] = (greg_t)registers->rip;
    context->gregs[REG_EFL] = (greg_t)registers->rflags;
    if (current.trial->mode == MODE_32)
        context->gregs[REG_CSGSFS] = (context->gregs[REG_CSGSFS] & ~0xffff) | SELECTOR_CODE_32;
    floating->cwd = registers->x87.control;
    floating->swd = registers->x87.status;
    floating->ftw = registers->x87.in_use;
    floating->mxcsr = registers->mxcsr;
    for (int i = 0; i < 8; i++)
        memcpy(&floating->_st[i], &registers->x87.data[((floating->swd >> 11) + i) % 8], 10);
    memcpy(floating->_xmm, registers->xmm, sizeof registers->xmm);
}

static void leave(mcontext_t *context) {
    Registers *registers = &current.result->registers;
    struct _libc_fpstate *floating = context->fpregs;
    bool wide = current.trial->mode == MODE_64;
    *registers = current.trial->start.registers;
    for (int i = 0; i < (wide ? 16 : 8); i++) {
        registers->general[i] = context->gregs[general_slots[i]] & (wide ? -1 : UINT32_MAX + 0L);
        memcpy(&registers->xmm[i], &floating->_xmm[i], sizeof(Xmm));
    }
    registers->rip = context->gregs[REG_RIP];
    registers->rflags = context->gregs[REG_EFL] & VISIBLE_FLAGS;
    registers->x87.control = floating->cwd;
    registers->x87.status = floating->swd;
    registers->x87.in_use = floating->ftw;
    registers->mxcsr = floating->mxcsr;
    for (int i = 0; i < 8; i++)
        memcpy(&registers->x87.data[((floating->swd >> 11) + i) % 8], &floating->_st[i], 10);
    memcpy(context->gregs, current.general, sizeof current.general);
    *floating = current.floating;
}

static void on_signal(int number, siginfo_t *information, void *opaque) {
    (void)information;
    mcontext_t *context = &((ucontext_t *)opaque)->uc_mcontext;
    if (number == SIGUSR1) {
        enter(context);
        return;
    }
    leave(context);
    Ending *ending = &current.result->ending;
    *ending = number == SIGTRAP ? ENDED_NORMALLY : ENDED_BY_FAULT;
    if (number == SIGFPE || number == SIGILL)
        *ending = number == SIGFPE ? ENDED_BY_DIVISION : ENDED_ILLEGAL;
}

static uint8_t *map_at(uintptr_t address, size_t size, int protection) {
    void *wanted = (void *)address; // NOLINT(performance-no-int-to-ptr)
    void *got = mmap(wanted, size, PROT_READ | PROT_WRITE | protection,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    assert(got == wanted);
    return got;
}

void host_cpu_run(const Trial *trial, TrialState *result) {
    static uint8_t *code;
    static uint8_t *data;
    static uint8_t stack[1 << 16];
    if (!code) {
        code = memset(map_at(TRIAL_CODE_PAGE, GUEST_PAGE_SIZE, PROT_EXEC), 0xcc, GUEST_PAGE_SIZE);
        data = map_at(TRIAL_DATA, TRIAL_DATA_SIZE, 0);
        // 64-bit code ignores these two segments, and 32-bit code needs them.
        __asm__ volatile("mov %0, %%ds; mov %0, %%es" : : "r"(SELECTOR_DATA));
    }
    memcpy(code + (TRIAL_CODE - TRIAL_CODE_PAGE), trial->code, sizeof trial->code);
    memcpy(data, trial->start.data, TRIAL_DATA_SIZE);
    current.trial = trial;
    current.result = result;
    stack_t old_stack;
    struct sigaction old_actions[SIGNAL_COUNT];
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &old_stack);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], &action, &old_actions[i]);
    (void)raise(SIGUSR1);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], &old_actions[i], NULL);
    sigaltstack(&old_stack, NULL);
    memcpy(result->data, data, TRIAL_DATA_SIZE);
}
