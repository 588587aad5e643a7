// Calls that send, block, await and handle signals.
#include "emulator/linux/signals/signals.h"

#include "emulator/linux/processes/lifecycle.h"
#include "emulator/linux/processes/scheduler.h"
#include "emulator/linux/syscalls/call.h"

enum { MASK_BLOCK, MASK_UNBLOCK, MASK_SET };
enum { STACK_IN_USE = 1, STACK_DISABLED = 2, MIN_SIGNAL_STACK = 2048 };

static bool is_signal(int number) {
    return number > 0 && number <= LINUX_SIGRTMAX;
}

static bool read_action(Call *call, GuestAddress address, SignalAction *action) {
    uint64_t words[3];
    if (!call_read_words(call, address, call->word, words, 3))
        return false;
    *action = (SignalAction){words[0], words[1], words[2], 0};
    return call_read(call, address + 3 * call->word, &action->mask, sizeof action->mask);
}

static bool write_action(Call *call, GuestAddress address, const SignalAction *action) {
    const uint64_t words[3] = {action->handler, action->flags, action->restorer};
    return call_write_words(call, address, call->word, words, 3) &&
           call_write(call, address + 3 * call->word, &action->mask, sizeof action->mask);
}

static int64_t sys_rt_sigaction(Call *call) {
    int signal = call_int(call, 0);
    GuestAddress wanted = call->arguments[1];
    if (!is_signal(signal) || (wanted && (signal == LINUX_SIGKILL || signal == LINUX_SIGSTOP)))
        return -LINUX_EINVAL;
    SignalAction *current = &call->process->actions[signal];
    SignalAction action = *current;
    if ((wanted && !read_action(call, wanted, &action)) ||
        (call->arguments[2] && !write_action(call, call->arguments[2], current)))
        return call->failure;
    *current = action;
    SignalInfo dropped;
    while (wanted && signals_are_ignored(call->process, signal) &&
           signals_take(call->thread, signal_bit(signal), &dropped))
        continue;
    return 0;
}

// The program's sets have `size` bytes, and signals beyond those stay as they are.
static int64_t change_mask(Call *call, size_t size) {
    SignalSet before = call->thread->blocked;
    SignalSet given = 0;
    if (call->arguments[1]) {
        if (!call_read(call, call->arguments[1], &given, size))
            return call->failure;
        SignalSet beyond = size < sizeof before ? before >> 8 * size << 8 * size : 0;
        const SignalSet results[] = {[MASK_BLOCK] = before | given,
                                     [MASK_UNBLOCK] = before & ~given,
                                     [MASK_SET] = beyond | given};
        if ((unsigned)call_int(call, 0) >= COUNT_OF(results))
            return -LINUX_EINVAL;
        signals_block(call->thread, results[call_int(call, 0)]);
    }
    return call->arguments[2] ? call_reply(call, call->arguments[2], &before, size) : 0;
}

static int64_t sys_rt_sigprocmask(Call *call) {
    return change_mask(call, sizeof(SignalSet));
}

// i386's getcontext and its family still use this one.
static int64_t sys_sigprocmask(Call *call) {
    return change_mask(call, sizeof(uint32_t));
}

static int64_t sys_rt_sigpending(Call *call) {
    SignalSet pending = signals_pending(call->thread);
    return call_reply(call, call->arguments[0], &pending, sizeof pending);
}

static int64_t sys_pause(Call *call) {
    return call_wait(call, WAIT_SIGNAL, false);
}

static int64_t sys_rt_sigsuspend(Call *call) {
    SignalSet blocked;
    if (!call_read(call, call->arguments[0], &blocked, sizeof blocked))
        return call->failure;
    signals_block_for_call(call->thread, blocked);
    return sys_pause(call);
}

static int64_t sys_rt_sigtimedwait(Call *call) {
    SignalSet wanted;
    uint64_t timeout = NEVER;
    if (!call_read(call, call->arguments[0], &wanted, sizeof wanted) ||
        (call->arguments[2] && !call_read_time(call, call->arguments[2], 1, &timeout)))
        return call->failure;
    call_set_timeout(call, timeout);
    SignalInfo info;
    if (!signals_take(call->thread, wanted, &info))
        return call_timed_out(call) ? -LINUX_EAGAIN : sys_pause(call);
    uint8_t bytes[SIGNAL_INFO_SIZE];
    signal_frame_encode_info(&info, call->word, bytes);
    if (call->arguments[1] && !call_write(call, call->arguments[1], bytes, sizeof bytes))
        return call->failure;
    return info.signal;
}

static int64_t sys_sigaltstack(Call *call) {
    SignalStack *stack = &call->thread->signal_stack;
    bool in_use = signal_stack_holds(stack, thread_registers(call->thread)->general[RSP]);
    const uint64_t before[3] = {stack->base, stack->size ? in_use * STACK_IN_USE : STACK_DISABLED,
                                stack->size};
    uint64_t given[3];
    if (call->arguments[0]) {
        if (!call_read_words(call, call->arguments[0], call->word, given, 3))
            return call->failure;
        bool disable = given[1] & STACK_DISABLED;
        if (in_use || (!disable && given[2] < MIN_SIGNAL_STACK))
            return in_use ? -LINUX_EPERM : -LINUX_ENOMEM;
        *stack = disable ? (SignalStack){0} : (SignalStack){given[0], given[2]};
    }
    if (call->arguments[1] && !call_write_words(call, call->arguments[1], call->word, before, 3))
        return call->failure;
    return 0;
}

static int64_t leave_handler(Call *call, bool with_info) {
    if (!signal_frame_pop(call->thread, with_info))
        lifecycle_kill(call->process, LINUX_SIGSEGV, NULL,
                       "Segmentation fault: a signal handler's frame is damaged.");
    return RESULT_NO_RETURN;
}

static int64_t send_to_processes(Call *call, int id, SignalInfo info) {
    if (info.signal && !is_signal(info.signal))
        return -LINUX_EINVAL;
    int64_t result = -LINUX_ESRCH;
    for (size_t i = 0; i < call->machine->processes.count; i++) {
        Process *process = call->machine->processes.items[i];
        if (process->reaped || !process_matches(process, call->process, id) ||
            (id == -1 && process == call->process))
            continue;
        result = 0;
        if (info.signal)
            signals_send(process, info);
    }
    return result;
}

static int64_t sys_kill(Call *call) {
    return send_to_processes(
        call, call_int(call, 0),
        (SignalInfo){call_int(call, 1), SENT_BY_KILL, call->process->id, 0, 0});
}

static int64_t sys_rt_sigqueueinfo(Call *call) {
    SignalInfo info = {call_int(call, 1), SENT_BY_QUEUE, call->process->id, 0, 0};
    if (!call_read_words(call, call->arguments[2] + 16 + call->word, call->word, &info.value, 1))
        return call->failure;
    return send_to_processes(call, call_int(call, 0), info);
}

static int64_t send_to_thread(Call *call, int id, int signal) {
    if (signal && !is_signal(signal))
        return -LINUX_EINVAL;
    ThreadCursor cursor = {0};
    for (Thread *thread; (thread = scheduler_next_thread(call->machine, &cursor));) {
        if (thread->id != id)
            continue;
        if (signal)
            signals_send(thread->process,
                         (SignalInfo){signal, SENT_BY_TKILL, call->process->id, 0, thread->number});
        return 0;
    }
    return -LINUX_ESRCH;
}

static int64_t sys_rt_sigreturn(Call *call) {
    return leave_handler(call, true);
}

static int64_t sys_sigreturn(Call *call) {
    return leave_handler(call, false);
}

static int64_t sys_tkill(Call *call) {
    return send_to_thread(call, call_int(call, 0), call_int(call, 1));
}

static int64_t sys_tgkill(Call *call) {
    return send_to_thread(call, call_int(call, 1), call_int(call, 2));
}

const SystemCallEntry signal_calls[] = {
    {"rt_sigaction", sys_rt_sigaction, {13, 174}, 0},
    {"rt_sigprocmask", sys_rt_sigprocmask, {14, 175}, 0},
    {"sigprocmask", sys_sigprocmask, {NO_NUMBER, 126}, 0},
    {"rt_sigreturn", sys_rt_sigreturn, {15, 173}, 0},
    {"sigreturn", sys_sigreturn, {NO_NUMBER, 119}, 0},
    {"rt_sigpending", sys_rt_sigpending, {127, 176}, 0},
    {"rt_sigtimedwait", sys_rt_sigtimedwait, {128, 177}, 421},
    {"rt_sigqueueinfo", sys_rt_sigqueueinfo, {129, 178}, 0},
    {"rt_sigsuspend", sys_rt_sigsuspend, {130, 179}, 0},
    {"sigaltstack", sys_sigaltstack, {131, 186}, 0},
    {"pause", sys_pause, {34, 29}, 0},
    {"kill", sys_kill, {62, 37}, 0},
    {"tkill", sys_tkill, {200, 238}, 0},
    {"tgkill", sys_tgkill, {234, 270}, 0},
    {0},
};
