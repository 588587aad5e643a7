// How processes and threads begin and end. Ended ones are only marked, and freed by the next sweep,
// so that whoever caused the end can still use its pointers.
#ifndef MEMWALK_LINUX_PROCESSES_LIFECYCLE_H
#define MEMWALK_LINUX_PROCESSES_LIFECYCLE_H

#include "emulator/linux/kernel.h"

typedef enum {
    LIMIT_MEMORY,
    LIMIT_BLOCKS,
    LIMIT_OUTPUT,
    LIMIT_FILE_BYTES,
    LIMIT_FILES,
    LIMIT_PROCESSES,
    LIMIT_THREADS,
} Limit;

// Adds a process with one thread, and as yet no memory or descriptors.
Process *lifecycle_first_process(Machine *machine);
// The child's one thread is a copy of this one.
Process *lifecycle_fork(Thread *thread);
Thread *lifecycle_new_thread(Thread *creator);
// Puts a thread's registers in its process's engine.
void lifecycle_load_thread(Thread *thread);
// What exec does before it loads the new program.
void lifecycle_prepare_exec(Thread *thread);

void lifecycle_exit(Process *process, int exit_status);
// `fault` may be NULL.
void lifecycle_kill(Process *process, int signal, const Fault *fault, const char *message);
void lifecycle_kill_by_signal(Process *process, const SignalInfo *info);
void lifecycle_kill_all(Machine *machine, EndCause cause, const char *message);
// Ends the machine with a message that states the limit. Returns RESULT_NO_RETURN.
int lifecycle_exceed(Machine *machine, Limit limit);
// Sends SIGCHLD and wakes the parent's waits. `code` is one of siginfo's CLD_ values.
void lifecycle_tell_parent(Process *child, int code, int status);
void lifecycle_sweep(Machine *machine);

enum { CHILD_EXITED = 1, CHILD_KILLED = 2, CHILD_STOPPED = 5, CHILD_CONTINUED = 6 };

// A copy for an image, or from one, with its own threads and its own hold on the space.
Process *lifecycle_copy(const Process *process);
// Frees the structures and nothing else: the guest sees no effect.
void lifecycle_free(Process *process);

#endif
