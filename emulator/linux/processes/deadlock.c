#include "emulator/linux/processes/deadlock.h"

#include <stdio.h>

#include "emulator/linux/processes/lifecycle.h"
#include "emulator/linux/processes/scheduler.h"

// As many as a status message has room for.
enum { THREADS_NAMED = 5 };

static const Thread *thread_joined(const Thread *waiter) {
    const Process *process = waiter->process;
    for (size_t i = 0; i < process->threads.count; i++)
        if (process->threads.items[i]->clear_id_address == waiter->call.futex.offset)
            return process->threads.items[i];
    return NULL;
}

// glibc's contended mutex starts with a 2, a count, and its owner's id. 0 if this is no mutex.
static unsigned lock_owner(const Thread *waiter) {
    int32_t mutex[3];
    if (waiter->call.futex.inode || engine_read(process_engine(waiter->process),
                                                waiter->call.futex.offset, mutex, sizeof mutex))
        return 0;
    unsigned number = (unsigned)mutex[2] - THREAD_ID_BASE;
    return mutex[0] == 2 && number <= waiter->process->machine->state.last_thread ? number : 0;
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
    if (thread->wait == WAIT_FUTEX && thread_joined(thread))
        return "another thread to end";
    if (thread->wait == WAIT_FUTEX && lock_owner(thread))
        return "a lock";
    return reasons[thread->wait];
}

static char *describe_wait(const Thread *thread) {
    if (thread->wait == WAIT_FUTEX && thread_joined(thread))
        return memory_format("thread %u to end", thread_joined(thread)->number);
    unsigned owner = thread->wait == WAIT_FUTEX ? lock_owner(thread) : 0;
    if (owner == thread->number)
        return memory_copy_string("a lock that it holds itself");
    if (owner)
        return memory_format("a lock that thread %u holds", owner);
    return memory_copy_string(thread_waits_for(thread));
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
    lifecycle_kill_all(machine, message);
}
