// The frame that the kernel builds for a handler. Below the floating-point state lie, upwards:
//   x86-64:  return address, ucontext, siginfo
//   i386:    return address, signal, &siginfo, &ucontext, siginfo, ucontext
// An i386 handler without SA_SIGINFO gets the same frame, where Linux has an older, shorter one.
#include "emulator/linux/signals/signals.h"

enum { RED_ZONE = 128, MAX_FRAME_SIZE = 440, FLOAT_STATE_SIZE = 512, STACK_DISABLED = 2 };
enum { USER_FLAGS = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_DF | FLAG_OF };

// Offsets in a frame, and then the indexes of words in the ucontext's mcontext.
typedef struct {
    size_t size, info, context, machine_context, mask;
    size_t general_count;
    uint8_t general[GENERAL_REGISTER_COUNT]; // By GeneralRegister.
    size_t rip, rflags, float_state;
} FrameLayout;

static const FrameLayout layouts[] = {
    [MODE_64] = {440,
                 312,
                 8,
                 48,
                 304,
                 16,
                 {13, 14, 12, 11, 15, 10, 9, 8, 0, 1, 2, 3, 4, 5, 6, 7},
                 16,
                 17,
                 23},
    [MODE_32] = {268, 16, 144, 164, 252, 8, {11, 10, 9, 8, 7, 6, 5, 4}, 14, 16, 19},
};

// fxsave's format. Its last bytes are software's to use.
typedef struct {
    uint16_t control;
    uint16_t status;
    uint8_t in_use;
    uint8_t last_instruction[19];
    uint32_t mxcsr;
    uint32_t mxcsr_mask;
    struct {
        uint64_t significand;
        uint64_t sign_exponent;
    } stack[8];
    Xmm xmm[16];
    uint8_t reserved[88];
    GuestAddress hook_called_at; // So that coming back does not call that hook again.
} FloatState;

_Static_assert(sizeof(FloatState) == FLOAT_STATE_SIZE, "fxsave writes 512 bytes");

static size_t physical_register(uint16_t status, size_t index) {
    return ((status >> 11) + index) % 8;
}

static FloatState save_floats(const Registers *registers) {
    const X87 *x87 = &registers->x87;
    FloatState state = {x87->control, x87->status, x87->in_use, .mxcsr = registers->mxcsr,
                        .mxcsr_mask = 0xffff};
    for (size_t i = 0; i < 8; i++) {
        state.stack[i].significand = x87->data[physical_register(x87->status, i)].significand;
        state.stack[i].sign_exponent = x87->data[physical_register(x87->status, i)].sign_exponent;
    }
    memcpy(state.xmm, registers->xmm, sizeof state.xmm);
    state.hook_called_at = registers->hook_called ? registers->rip : 0;
    return state;
}

static void restore_floats(Registers *registers, const FloatState *state) {
    registers->x87 = (X87){.control = state->control, state->status, state->in_use};
    for (size_t i = 0; i < 8; i++)
        registers->x87.data[physical_register(state->status, i)] =
            (Float80){state->stack[i].significand, state->stack[i].sign_exponent};
    registers->mxcsr = state->mxcsr & 0xffff;
    memcpy(registers->xmm, state->xmm, sizeof state->xmm);
    registers->hook_called = state->hook_called_at == registers->rip;
}

static void put(uint8_t *words, size_t word, size_t index, uint64_t value) {
    memcpy(words + index * word, &value, word);
}

static uint64_t get(const uint8_t *words, size_t word, size_t index) {
    uint64_t value = 0;
    memcpy(&value, words + index * word, word);
    return value;
}

void signal_frame_encode_info(const SignalInfo *info, size_t word,
                              uint8_t bytes[SIGNAL_INFO_SIZE]) {
    memset(bytes, 0, SIGNAL_INFO_SIZE);
    put(bytes, 4, 0, info->signal);
    put(bytes, 4, 2, info->code);
    uint8_t *details = bytes + 8 + word;
    if (!info->sender) {
        put(details, word, 0, info->value);
        return;
    }
    put(details, 4, 0, info->sender);
    put(details, 4, 1, LINUX_USER_ID);
    put(details + 8, word, 0, info->value);
}

bool signal_stack_holds(const SignalStack *stack, GuestAddress pointer) {
    return pointer - stack->base - 1 < stack->size;
}

static void encode_context(Thread *thread, const FrameLayout *layout, uint8_t *frame,
                           GuestAddress float_state) {
    const Registers *registers = thread_registers(thread);
    size_t word = process_word_size(thread->process);
    put(frame + layout->context, word, 2, thread->signal_stack.base);
    put(frame + layout->context, word, 3, thread->signal_stack.size ? 0 : STACK_DISABLED);
    put(frame + layout->context, word, 4, thread->signal_stack.size);
    uint8_t *words = frame + layout->machine_context;
    for (size_t i = 0; i < layout->general_count; i++)
        put(words, word, layout->general[i], registers->general[i]);
    put(words, word, layout->rip, registers->rip);
    put(words, word, layout->rflags, registers->rflags);
    put(words, word, layout->float_state, float_state);
}

static GuestAddress top_for_frame(Thread *thread, const SignalAction *action) {
    const SignalStack *stack = &thread->signal_stack;
    GuestAddress pointer = thread_registers(thread)->general[RSP];
    if (action->flags & ACTION_ON_STACK && stack->size && !signal_stack_holds(stack, pointer))
        return stack->base + stack->size;
    return pointer - RED_ZONE;
}

static void point_at_handler(Registers *registers, GuestAddress handler, GuestAddress frame,
                             const uint64_t arguments[3], size_t word) {
    static const GeneralRegister passed_in[2][3] = {{RAX, RDX, RCX}, {RDI, RSI, RDX}};
    registers->general[RAX] = 0;
    for (size_t i = 0; i < 3; i++)
        registers->general[passed_in[word == 8][i]] = arguments[i];
    registers->general[RSP] = frame;
    registers->rip = handler;
    registers->hook_called = false;
    registers->rflags &= ~(uint64_t)FLAG_DF;
    registers->x87 = registers_initial().x87;
    registers->mxcsr = registers_initial().mxcsr;
}

bool signal_frame_push(Thread *thread, const SignalInfo *info, SignalSet blocked_before) {
    Process *process = thread->process;
    const SignalAction *action = &process->actions[info->signal];
    const FrameLayout *layout = &layouts[engine_mode(process_engine(process))];
    size_t word = process_word_size(process);
    GuestAddress floats = (top_for_frame(thread, action) - FLOAT_STATE_SIZE) & ~UINT64_C(63);
    GuestAddress address = ((floats - layout->size) & ~UINT64_C(15)) - word;
    const uint64_t arguments[3] = {info->signal, address + layout->info, address + layout->context};

    uint8_t frame[MAX_FRAME_SIZE] = {0};
    put(frame, word, 0, action->restorer);
    for (size_t i = 0; word == 4 && i < 3; i++)
        put(frame, word, i + 1, arguments[i]);
    signal_frame_encode_info(info, word, frame + layout->info);
    encode_context(thread, layout, frame, floats);
    put(frame + layout->mask, sizeof(SignalSet), 0, blocked_before);
    FloatState state = save_floats(thread_registers(thread));
    if (process_write(process, address, frame, layout->size) ||
        process_write(process, floats, &state, sizeof state))
        return false;
    point_at_handler(thread_registers(thread), action->handler, address, arguments, word);
    return true;
}

bool signal_frame_pop(Thread *thread, bool with_info) {
    Process *process = thread->process;
    const FrameLayout *layout = &layouts[engine_mode(process_engine(process))];
    size_t word = process_word_size(process);
    Registers *registers = thread_registers(thread);
    // The handler has popped the return address, and the older restorer the signal too.
    GuestAddress address = registers->general[RSP] - (with_info ? word : 2 * word);
    uint8_t frame[MAX_FRAME_SIZE];
    const uint8_t *words = frame + layout->machine_context;
    FloatState state;
    if (process_read(process, address, frame, layout->size) ||
        process_read(process, get(words, word, layout->float_state), &state, sizeof state))
        return false;
    for (size_t i = 0; i < layout->general_count; i++)
        registers->general[i] = get(words, word, layout->general[i]);
    registers->rip = get(words, word, layout->rip);
    registers->rflags =
        registers_initial().rflags | (get(words, word, layout->rflags) & USER_FLAGS);
    restore_floats(registers, &state);
    signals_block(thread, get(frame + layout->mask, sizeof(SignalSet), 0));
    return true;
}
