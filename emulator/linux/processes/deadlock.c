#include "emulator/linux/processes/deadlock.h"

#include <stdio.h>

#include "emulator/linux/processes/lifecycle.h"
#include "emulator/linux/processes/scheduler.h"

// As many as a status message has room for.
enum { THREADS_NAMED = 5 };

static const Thread *thread_joined(const Thread *waiter) {
    const Process *process = waiter->process;
    for (size_t i = 0; i < process->threads.count; i++)
        if (process->threads.items[i]->clear_id_address == waiter->call.futex.address)
            return process->threads.items[i];
    return NULL;
}

// glibc's contended mutex starts with a 2, a count, and its owner's id. 0 if this is no mutex.
static unsigned lock_owner(const Thread *waiter) {
    int32_t mutex[3];
    if (engine_read(process_engine(waiter->process), waiter->call.futex.address, mutex,
                    sizeof mutex))
        return 0;
    unsigned number = (unsigned)mutex[2] - THREAD_ID_BASE;
    return mutex[0] == 2 && number <= waiter->process->machine->state.last_thread ? number : 0;
}

Awaited thread_awaited(const Thread *thread) {
    if (thread->process->stopped || thread->wait == WAIT_SIGNAL)
        return (Awaited){.kind = AWAITS_SIGNAL};
    if (thread->process->vfork_child || thread->wait == WAIT_CHILD)
        return (Awaited){.kind = AWAITS_END};
    if (thread->wait != WAIT_FUTEX)
        return (Awaited){.kind = thread->wait == WAIT_NONE ? AWAITS_NOTHING : AWAITS_OTHER};
    const Thread *joined = thread_joined(thread);
    if (joined)
        return (Awaited){AWAITS_END, .thread = joined->number};
    unsigned owner = lock_owner(thread);
    return (Awaited){owner ? AWAITS_MUTEX : AWAITS_OBJECT, thread->call.futex.address, owner};
}

const char *thread_waits_for(const Thread *thread) {
    static const char *const reasons[] = {
        [WAIT_INPUT] = "input",
        [WAIT_PIPE] = "a pipe",
        [WAIT_POLL] = "a file descriptor",
        [WAIT_CHILD] = "a child process",
        [WAIT_SLEEP] = "time to pass",
        [WAIT_SIGNAL] = "a signal",
        [WAIT_FUTEX] = "a condition, semaphore or barrier",
        [WAIT_IPC] = "a semaphore or a message queue",
        [WAIT_FILE_LOCK] = "a lock on a file",
    };
    if (thread->process->stopped)
        return "SIGCONT";
    if (thread->process->vfork_child)
        return reasons[WAIT_CHILD];
    Awaited awaited = thread_awaited(thread);
    if (awaited.thread)
        return awaited.kind == AWAITS_END ? "another thread to end" : "a lock";
    return reasons[thread->wait];
}

static char *describe_wait(const Thread *thread) {
    Awaited awaited = thread_awaited(thread);
    if (!awaited.thread)
        return memory_copy_string(thread_waits_for(thread));
    if (awaited.kind == AWAITS_END)
        return memory_format("thread %u to end", awaited.thread);
    if (awaited.thread == thread->number)
        return memory_copy_string("a lock that it holds itself");
    return memory_format("a lock that thread %u holds", awaited.thread);
}

void deadlock_report(Machine *machine) {
    char message[STATUS_MESSAGE_SIZE] = "Deadlock: nothing can ever run again.";
    ThreadCursor cursor = {0};
    const Thread *thread;
    for (int named = 0; (thread = scheduler_next_thread(machine, &cursor)); named++) {
        char *end = message + strlen(message);
        size_t room = sizeof message - strlen(message);
        if (named == THREADS_NAMED) {
            snprintf(end, room, " The others wait too.");
            break;
        }
        bool alone = thread->process->threads.count == 1;
        char *reason = describe_wait(thread);
        snprintf(end, room, " %s %u waits for %s.", alone ? "Process" : "Thread",
                 alone ? thread->process->number : thread->number, reason);
        free(reason);
    }
    NOTIFY(machine, stalled, machine);
    lifecycle_kill_all(machine, CAUSE_DEADLOCK, message);
}
