// The futex, on which glibc builds its mutexes, condition variables, semaphores and joins.
#include "emulator/linux/processes/scheduler.h"
#include "emulator/linux/syscalls/call.h"

enum { WAIT = 0, WAKE = 1, WAIT_FOR_BITS = 9, WAKE_BITS = 10, PRIVATE = 128, REAL_TIME = 256 };

static FutexWait locate(const Process *process, GuestAddress address, uint32_t bits) {
    const Mapping *mapping = process_mapping_at(process, address);
    if (mapping && mapping->shared)
        return (FutexWait){mapping->inode, mapping->offset + (address - mapping->start), bits,
                           address, 0};
    return (FutexWait){0, address, bits, address, 0};
}

// One that a signal or a timeout has woken still counts, until it has run again.
static bool waits_at(const Thread *thread, const Process *waker, const FutexWait *futex) {
    const FutexWait *own = &thread->call.futex;
    return own->bits & futex->bits && !thread->call.futex_woken && own->inode == futex->inode &&
           own->offset == futex->offset && (futex->inode || thread->process == waker);
}

static Thread *longest_waiter(const Process *waker, const FutexWait *futex) {
    Thread *first = NULL;
    ThreadCursor cursor = {0};
    for (Thread *thread; (thread = scheduler_next_thread(waker->machine, &cursor));)
        if (waits_at(thread, waker, futex) &&
            (!first || thread->call.futex.turn < first->call.futex.turn))
            first = thread;
    return first;
}

int64_t futex_wake(Process *process, GuestAddress address, int count, uint32_t bits) {
    FutexWait futex = locate(process, address, bits);
    int woken = 0;
    for (Thread *thread; woken < count && (thread = longest_waiter(process, &futex)); woken++) {
        thread->call.futex_woken = true;
        scheduler_wake_thread(thread);
    }
    return woken;
}

static bool set_deadline(Call *call, bool absolute) {
    uint64_t time;
    if (!call->arguments[3])
        return true;
    if (!call_read_time(call, call->arguments[3], 1, &time))
        return false;
    if (!absolute)
        call_set_timeout(call, time);
    else
        call->state->deadline =
            time - (call_int(call, 1) & REAL_TIME ? smaller(time, call->machine->start_time) : 0);
    return true;
}

static int64_t futex_wait(Call *call, uint32_t bits, bool absolute) {
    if (!call->state->repeated) {
        int32_t value;
        if (!set_deadline(call, absolute) ||
            !call_read(call, call->arguments[0], &value, sizeof value))
            return call->failure;
        if (value != call_int(call, 2))
            return -LINUX_EAGAIN;
        call->state->futex = locate(call->process, call->arguments[0], bits);
        call->state->futex.turn = ++call->machine->state.last_serial;
    }
    if (call->state->futex_woken)
        return 0;
    if (call_timed_out(call))
        return -LINUX_ETIMEDOUT;
    return call_wait(call, WAIT_FUTEX, !call->arguments[3]);
}

static int64_t sys_futex(Call *call) {
    GuestAddress address = call->arguments[0];
    if (address % sizeof(uint32_t))
        return -LINUX_EINVAL;
    switch (call_int(call, 1) & ~(PRIVATE | REAL_TIME)) {
    case WAIT: return futex_wait(call, UINT32_MAX, false);
    case WAIT_FOR_BITS: return futex_wait(call, call_int(call, 5), true);
    case WAKE: return futex_wake(call->process, address, call_int(call, 2), UINT32_MAX);
    case WAKE_BITS: return futex_wake(call->process, address, call_int(call, 2), call_int(call, 5));
    default: return -LINUX_ENOSYS;
    }
}

static int64_t sys_sched_yield(Call *call) {
    call->machine->state.reschedule = call->machine->state.yield = true;
    return 0;
}

const SystemCallEntry futex_calls[] = {
    {"futex", sys_futex, {202, 240}, 422},
    {"sched_yield", sys_sched_yield, {24, 158}, 0},
    {0},
};
