// The insides of Findings, shared by the files of this folder.
#ifndef MEMWALK_INSPECT_FINDINGS_STATE_H
#define MEMWALK_INSPECT_FINDINGS_STATE_H

#include "emulator/inspect/findings/findings.h"
#include "emulator/inspect/findings/objects.h"
#include "emulator/inspect/findings/survey.h"
#include "emulator/linux/machine.h"

// Misuses of a pointer come first.
typedef enum {
    FINDING_USE_AFTER_FREE,
    FINDING_DOUBLE_FREE,
    FINDING_INVALID_FREE,
    FINDING_HEAP_OVERFLOW,
    FINDING_STACK_OVERFLOW,
    FINDING_GLOBAL_OVERFLOW,
    FINDING_USE_AFTER_RETURN,
    FINDING_UNINITIALISED,
    FINDING_NULL,
    FINDING_READ_ONLY,
    FINDING_WILD,
    FINDING_STACK_EXHAUSTED,
} FindingKind;

enum { MESSAGE_SIZE = 480, PHRASE_SIZE = 200 };

typedef struct {
    char text[PHRASE_SIZE];
} Phrase;

typedef struct {
    FindingKind kind;
    size_t order;
    Moment moment;
    GuestAddress address;
    uint64_t size;
    Tracked object; // Its origin is ORIGIN_NONE if none is concerned.
    char message[MESSAGE_SIZE];
} Finding;

// All that follows from the run so far.
typedef struct {
    VECTOR(Objects) processes;
    OrderedMap log;       // One Finding for each kind and line.
    uint64_t misuse_step; // One more than the step of the latest misuse of a pointer.
} FindingsRun;

struct Findings {
    Machine *machine;
    Debugger *debugger;
    Blocks *blocks;
    MallocHooks *malloc_hooks;
    unsigned tag;
    unsigned word_size;
    bool is_surveyed;
    Survey survey;
    FindingsRun run;
    uint64_t bytes_used; // By `run` and its saved copies.
};

// The running thread's process. `objects` is NULL once it has become another program.
typedef struct {
    Findings *findings;
    Process *process;
    Engine *engine;
    Objects *objects;
} Watch;

// findings.c
Watch findings_watch(Findings *findings);
bool findings_find_object(const Watch *watch, Origin origin, Tracked *object);
Moment findings_now(const Findings *findings);

// variables.c
Origin variables_origin_at(void *context, uint32_t mark, GuestAddress value);
void variables_enter_frame(void *context, const FrameNotice *frame);
void variables_leave_frame(void *context, const FrameNotice *frame);

// heap.c
void heap_watch_start(Findings *findings);
void heap_watch_stop(Findings *findings);
bool heap_watch_in_allocator(const Watch *watch);
// The live block that holds an address.
bool heap_watch_block_at(const Watch *watch, GuestAddress address, Tracked *block);

// accesses.c
bool accesses_bounds(void *context, Origin origin, TrackedBounds *bounds);
bool accesses_stray(void *context, const StrayAccess *access);
bool accesses_unset_use(void *context, UnsetUse use, GuestAddress source);
void accesses_by_kernel(void *context, Thread *thread, GuestAddress address, uint64_t size,
                        bool written);
// Reports the access if it leaves the object. `function` is the library's that makes it, or NULL.
bool accesses_check(const Watch *watch, const Tracked *object, StrayAccess access,
                    const char *function);
// `use` completes "... x, which is not set yet."
void accesses_report_unset(const Watch *watch, const char *use, GuestAddress source);

// calls.c
bool calls_on_hook(void *context, Thread *thread, GuestAddress address);
// The library function that the running thread's own code has called; "" if it has no name.
const char *calls_current(const Watch *watch);

// faults.c
void faults_on_fault(void *context, Thread *thread, const Fault *fault);

// log.c
// Starts a finding at the current line, or returns NULL if that would say nothing new.
Finding *log_begin(Findings *findings, FindingKind kind, GuestAddress address, uint64_t size);
void log_say(Finding *finding, const char *format, ...) __attribute__((format(printf, 2, 3)));

// wording.c
Phrase wording_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
Phrase wording_bytes(uint64_t count);
// "This line", or a library function's name.
Phrase wording_actor(const char *function);
// Such as "on line 4", or "in list.c on line 4" if the finding is in another file.
Phrase wording_where(const Finding *finding, SourceLocation location);
// Such as "the 16-byte block allocated on line 4" or "main's variable total".
Phrase wording_object(const Finding *finding, const Tracked *object);
// The variable, field or part of a block at an address. Empty if none is known.
Phrase wording_address(const Watch *watch, Finding *finding, GuestAddress address);

#endif
