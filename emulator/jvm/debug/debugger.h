// Moving through a run. A point is before one of the program's own bytecodes, after a step of a
// collection, or at the end. A step is a point that starts a line, follows a return, carries an
// exception or shows the collector. Going back restores a checkpoint and runs forwards.
#ifndef MEMWALK_JVM_DEBUGGER_H
#define MEMWALK_JVM_DEBUGGER_H

#include "emulator/jvm/debug/history.h"

typedef enum {
    MOVE_NONE,
    MOVE_STEP,
    MOVE_OVER,
    MOVE_OUT,
    MOVE_CONTINUE,
    MOVE_FINISH,
    MOVE_SEEK,
    MOVE_BACK,
    MOVE_REVERSE,
} MoveKind;

typedef struct {
    MoveKind kind;
    bool by_line;
    uint64_t target; // A count of steps, or of points if not `by_line`.
    uint64_t past;   // Points that a seek goes on for, after its step.
    uint32_t thread, depth;
    uint64_t search_start, found; // Points, in a reverse search. It looks below `target`.
    const char *outcome;          // What to report on arrival.
} Move;

typedef struct {
    Symbol file;
    uint32_t line;
} Breakpoint;

typedef struct {
    uint64_t point;
    uint32_t thread;
} ThreadChoice;

typedef struct {
    Vm *vm;
    History history;
    bool keeps_history, complete;
    uint64_t next_checkpoint, furthest_steps;
    Move move;
    VECTOR(Breakpoint) breakpoints;
    VECTOR(ThreadChoice) choices;
    VECTOR(uint64_t) collections; // The step at which each began.
} Debugger;

Debugger *debugger_create(Vm *vm, bool keeps_history);
void debugger_destroy(Debugger *debugger);
// `step` and `past` are for a seek.
void debugger_begin(Debugger *debugger, MoveKind kind, bool by_line, uint64_t step, uint64_t past);
// Goes on with the move, and says why it stopped, in the protocol's words.
const char *debugger_resume(Debugger *debugger, uint64_t budget);
// Whether there is a step before this one, or within a line a point. Not during a move.
bool debugger_has_position_before(const Debugger *debugger);
// Calls `visit` with the program at that position, unless going there would take long, and returns
// to the present.
void debugger_look_back(Debugger *debugger, void (*visit)(void *context), void *context);
// Returns NULL, or why that thread cannot step now.
const char *debugger_select_thread(Debugger *debugger, uint32_t id);

static inline uint64_t debugger_step(const Vm *vm) {
    return vm->state.steps ? vm->state.steps - 1 : 0;
}

static inline uint64_t debugger_past(const Vm *vm) {
    return vm->state.points - vm->state.step_point;
}

static inline Symbol class_source_file(const Class *class) {
    return class->source_file ? class->source_file : "";
}

#endif
