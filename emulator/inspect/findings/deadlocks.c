// Names a deadlock, at the line of the thread whose wait tells the most.
#include "emulator/inspect/findings/state.h"

// Those of five philosophers fit a message.
enum { THREADS_NAMED = 5 };

typedef VECTOR(Thread *) Threads;

// The most telling first, and otherwise in order of creation.
static Threads waiting_threads(Machine *machine) {
    Threads threads = {0};
    for (AwaitedKind kind = AWAITS_MUTEX; kind != AWAITS_NOTHING; kind--) {
        for (size_t i = 0; i < machine_process_count(machine); i++) {
            const Process *process = machine_process_at(machine, i);
            bool is_alive = process_status(process)->state == PROCESS_RUNNING;
            for (size_t j = 0; is_alive && j < process_thread_count(process); j++)
                if (thread_awaited(process_thread_at(process, j)).kind == kind)
                    VECTOR_PUSH(&threads, process_thread_at(process, j));
        }
    }
    return threads;
}

static Phrase name_of(const Thread *thread, const char *as_thread, const char *as_process) {
    const Process *process = thread_process(thread);
    return process_thread_count(process) > 1
               ? wording_format("%s %u", as_thread, thread_number(thread))
               : wording_format("%s %u", as_process, process_number(process));
}

static void say_holder(const Watch *watch, const Thread *waiter, unsigned number, Finding *draft) {
    const Thread *holder = machine_find_thread(watch->findings->machine, number);
    if (holder == waiter)
        log_say(draft, ", which it already holds");
    else if (holder && thread_waits_for(holder))
        log_say(draft, ", which %s holds", name_of(holder, "thread", "process").text);
    else
        log_say(draft, ", which thread %u never unlocked", number);
}

static void say_awaited(Findings *findings, const Thread *thread, Finding *draft) {
    Watch watch = findings_watch_process(findings, thread_process(thread));
    Awaited awaited = thread_awaited(thread);
    Phrase name = {""};
    if (awaited.address && watch.objects)
        name = locks_name(&watch, thread_number(thread), draft, awaited);
    else if (awaited.kind == AWAITS_END && awaited.thread)
        name = wording_format("thread %u to end", awaited.thread);
    log_say(draft, " for %s", *name.text ? name.text : thread_waits_for(thread));
    if (awaited.kind == AWAITS_MUTEX)
        say_holder(&watch, thread, awaited.thread, draft);
    log_say(draft, ".");
}

static void say_wait(Findings *findings, const Thread *thread, Finding *draft) {
    SourceLocation location = findings_moment_of(findings, thread_number(thread)).location;
    log_say(draft, " %s waits", name_of(thread, "Thread", "Process").text);
    if (location.file)
        log_say(draft, " %s", wording_where(draft, location).text);
    say_awaited(findings, thread, draft);
}

static SourceLocation first_line_of(const Findings *findings, const Threads *threads) {
    SourceLocation location = {0};
    for (size_t i = 0; i < threads->count && !location.function; i++)
        location = findings_moment_of(findings, thread_number(threads->items[i])).location;
    return location;
}

static void report(Findings *findings, const Threads *threads) {
    Finding draft = {FINDING_DEADLOCK, .moment.location = first_line_of(findings, threads)};
    if (threads->count == 1) {
        bool is_first = process_number(thread_process(threads->items[0])) == 1;
        log_say(&draft, "%s waits here for ever,", is_first ? "The program" : "A child process");
        say_awaited(findings, threads->items[0], &draft);
    } else {
        log_say(&draft, "The program is stuck for ever.");
        for (size_t i = 0; i < threads->count && i < THREADS_NAMED; i++)
            say_wait(findings, threads->items[i], &draft);
        if (threads->count > THREADS_NAMED)
            log_say(&draft, " Others wait too.");
    }
    log_add(findings, &draft);
}

void deadlocks_on_stalled(void *context, Machine *machine) {
    Threads threads = waiting_threads(machine);
    // A child may outlive the program on purpose, to wait for a signal.
    bool has_left = process_status(machine_process_at(machine, 0))->state != PROCESS_RUNNING;
    if (threads.count && !(has_left && thread_awaited(threads.items[0]).kind <= AWAITS_SIGNAL))
        report(context, &threads);
    VECTOR_FREE(&threads);
}
