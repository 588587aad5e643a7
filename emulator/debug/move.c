// Every move comes down to running forwards to a Goal, perhaps from a checkpoint. Those that look
// for something in the past first replay the run to find it: see Scan.
#include "emulator/debug/decoder.h"
#include "emulator/debug/state.h"

static uint64_t now(const Debugger *debugger) {
    return machine_instruction_count(debugger->machine);
}

static Goal count_goal(uint64_t count, MoveStop outcome) {
    return (Goal){.at_count = true, .count = count, .outcome = outcome};
}

static Goal step_goal(const Debugger *debugger, uint64_t step, MoveStop outcome) {
    if (!debugger->steps_by_instruction || !debugger->run.has_started)
        return (Goal){.at_step = true, .step = step, .outcome = outcome};
    uint64_t start = debugger->run.step_count;
    return count_goal(step < UINT64_MAX - start ? start + step : UINT64_MAX, outcome);
}

static void watch(Debugger *debugger, const AddressRange *ranges, size_t count) {
    for (size_t i = 0; i < machine_process_count(debugger->machine); i++) {
        Engine *engine = process_engine(machine_process_at(debugger->machine, i));
        engine_clear_watches(engine);
        for (size_t j = 0; j < count; j++)
            engine_add_watch(engine, ranges[j].start, ranges[j].end - ranges[j].start);
    }
    debugger->motion.is_watching = count > 0;
}

static void watch_watchpoints(Debugger *debugger) {
    if (debugger->watchpoints.count)
        watch(debugger, debugger->watchpoints.items, debugger->watchpoints.count);
}

void move_interrupt(Debugger *debugger) {
    Motion *motion = &debugger->motion;
    if (motion->is_watching)
        watch(debugger, NULL, 0);
    if (motion->has_hook && !sites_at(&debugger->sites, motion->goal.address))
        process_remove_hook(machine_process_at(debugger->machine, 0), motion->goal.address,
                            debugger->tag);
    *motion = (Motion){0};
}

// ---- What the run meets.

static bool arrive(Motion *motion, MoveStop outcome) {
    motion->goal.outcome = outcome;
    return motion->has_arrived = true;
}

// A later stop replaces an earlier one.
static void note_found(Debugger *debugger, uint64_t step, MoveStop outcome) {
    Scan *scan = &debugger->motion.scan;
    if (step <= scan->last_step && step >= scan->found_step) {
        scan->found = step_goal(debugger, step, outcome);
        scan->found_step = step;
        scan->has_found = true;
    }
}

static bool is_shallow_enough(Debugger *debugger, const Goal *goal, ThreadState *thread) {
    if (goal->thread == thread->number)
        return stack_nesting(debugger, thread) < goal->depth;
    const ThreadState *wanted = goal->thread ? state_find_thread(debugger, goal->thread) : NULL;
    return !wanted || !call_stack_depth(&wanted->calls);
}

bool move_meets_step(Debugger *debugger, ThreadState *thread, bool is_breakpoint) {
    Motion *motion = &debugger->motion;
    const Goal *goal = &motion->goal;
    uint64_t step = debugger->run.step;
    if (motion->phase == PHASE_SCAN) {
        if (is_breakpoint && !motion->scan.seeks_write)
            note_found(debugger, step, MOVE_AT_BREAKPOINT);
        return false;
    }
    if (goal->heeds_stops && step) {
        if (debugger->run.pause_step == step)
            return arrive(motion, MOVE_AT_FINDING);
        if (motion->watch_step == step)
            return arrive(motion, MOVE_AT_WATCHPOINT);
        if (is_breakpoint && !goal->is_single_step)
            return arrive(motion, MOVE_AT_BREAKPOINT);
    }
    if (goal->at_step && step >= goal->step && is_shallow_enough(debugger, goal, thread))
        return arrive(motion, goal->outcome);
    // The first checkpoint belongs at step 0, whatever the move.
    return !step;
}

bool move_meets_address(Debugger *debugger, Thread *thread) {
    const Goal *goal = &debugger->motion.goal;
    return thread_number(thread) == goal->thread &&
           thread_registers(thread)->general[RSP] >= goal->sp &&
           arrive(&debugger->motion, MOVE_DONE);
}

bool move_meets_write(void *context, Thread *thread, GuestAddress address, uint64_t size) {
    (void)thread;
    (void)address;
    (void)size;
    Debugger *debugger = context;
    Motion *motion = &debugger->motion;
    uint64_t step = debugger_coming_step(debugger);
    if (!motion->is_watching)
        return false;
    if (motion->phase == PHASE_FORWARD) {
        motion->watch_step = step;
        if (debugger->steps_by_instruction)
            return arrive(motion, MOVE_AT_WATCHPOINT);
    } else if (!motion->scan.seeks_write) {
        note_found(debugger, step, MOVE_AT_WATCHPOINT);
    } else if (step <= motion->scan.last_step) {
        note_found(debugger, step, MOVE_DONE);
    } else {
        // Written in the line that the move began in the middle of.
        uint64_t after = now(debugger) + 1;
        motion->scan.found =
            count_goal(after < motion->scan.origin ? after : motion->scan.origin, MOVE_DONE);
        motion->scan.has_found = true;
    }
    return false;
}

// ---- Beginning a move.

static void head_for(Debugger *debugger, Goal goal) {
    debugger->motion.phase = PHASE_FORWARD;
    debugger->motion.goal = goal;
}

static void head_on(Debugger *debugger, Goal goal) {
    goal.heeds_stops = true;
    head_for(debugger, goal);
    watch_watchpoints(debugger);
}

// Starts from a checkpoint if the goal lies behind, or if one lies nearer to it than the present.
static void jump_to(Debugger *debugger, Goal goal) {
    const RunState *run = &debugger->run;
    head_for(debugger, goal);
    if (!run->has_started)
        return;
    const Checkpoint *checkpoint = goal.at_count ? history_at_count(&debugger->history, goal.count)
                                                 : history_at_step(&debugger->history, goal.step);
    bool is_behind = goal.at_count ? goal.count < now(debugger)
                                   : goal.step < run->step ||
                                         (goal.step == run->step && !debugger_is_at_step(debugger));
    if (is_behind || checkpoint->count > now(debugger))
        history_restore(debugger, checkpoint);
    debugger->motion.has_arrived =
        goal.at_step && goal.step == run->step && debugger_is_at_step(debugger);
}

// The address after the current instruction if that is a call, and otherwise 0.
static GuestAddress address_after_call(Engine *engine, GuestAddress rip) {
    uint8_t bytes[INSTRUCTION_MAX_LENGTH];
    size_t size = 0;
    while (size < sizeof bytes && engine_read(engine, rip + size, &bytes[size], 1) == ACCESS_OK)
        size++;
    Decoder decoder = decoder_open(engine_mode(engine), false);
    bool is_call = decoder_read(&decoder, bytes, size, rip) && decoder_is(&decoder, X86_GRP_CALL);
    GuestAddress after = is_call ? rip + decoder.instruction->size : 0;
    decoder_close(&decoder);
    return after;
}

static void head_for_address(Debugger *debugger, GuestAddress address, GuestAddress sp) {
    head_on(debugger, (Goal){.thread = debugger_thread(debugger), .address = address, .sp = sp});
    process_add_hook(machine_process_at(debugger->machine, 0), address, debugger->tag);
    debugger->motion.has_hook = true;
}

static void begin_instruction(Debugger *debugger, bool skips_calls) {
    const Registers *registers = debugger_registers(debugger);
    GuestAddress after =
        skips_calls ? address_after_call(debugger_engine(debugger), registers->rip) : 0;
    if (after) {
        head_for_address(debugger, after, registers->general[RSP]);
        return;
    }
    head_on(debugger, count_goal(now(debugger) + 1, MOVE_DONE));
    debugger->motion.goal.is_single_step = true;
}

static void begin_line(Debugger *debugger, MoveAction action) {
    Goal goal = step_goal(debugger, debugger->run.step + 1, MOVE_DONE);
    ThreadState *thread = state_find_thread(debugger, debugger_thread(debugger));
    goal.is_single_step = action == MOVE_STEP;
    if (action != MOVE_STEP && thread && debugger_frame_count(debugger, thread->number)) {
        goal.thread = thread->number;
        goal.depth = stack_nesting(debugger, thread) + (action == MOVE_OVER);
    }
    head_on(debugger, goal);
}

static void begin_out(Debugger *debugger) {
    unsigned thread = debugger_thread(debugger);
    if (!debugger->steps_by_instruction) {
        begin_line(debugger, MOVE_OUT);
    } else if (debugger_frame_count(debugger, thread)) {
        Frame frame = debugger_frame(debugger, thread, 0);
        head_for_address(debugger, frame.is_calling ? frame.pc : frame.return_address,
                         frame.is_calling ? frame.sp : frame.cfa);
    } else {
        head_on(debugger, (Goal){0});
    }
}

static void begin_back(Debugger *debugger, bool by_instruction) {
    if (now(debugger) == debugger->history.checkpoints.items[0].count)
        jump_to(debugger, step_goal(debugger, 0, MOVE_AT_START));
    else if (by_instruction)
        jump_to(debugger, count_goal(now(debugger) - 1, MOVE_DONE));
    else
        jump_to(debugger,
                step_goal(debugger, debugger_step(debugger) - debugger_is_at_step(debugger),
                          MOVE_DONE));
}

// Replays the stretch that ends at `end`, unless the scan has its answer.
static void scan_stretch(Debugger *debugger, uint64_t end) {
    Motion *motion = &debugger->motion;
    Scan *scan = &motion->scan;
    bool is_exhausted = end == debugger->history.checkpoints.items[0].count;
    bool is_past_finding = scan->found_step && debugger_step(debugger) < scan->found_step;
    if (scan->has_found || is_exhausted || is_past_finding) {
        Goal found = scan->found;
        move_interrupt(debugger);
        jump_to(debugger, found);
        return;
    }
    const Checkpoint *checkpoint = history_at_count(&debugger->history, end - 1);
    scan->stretch = checkpoint->count;
    history_restore(debugger, checkpoint);
    motion->phase = PHASE_SCAN;
    motion->goal = count_goal(end, MOVE_DONE);
    if (scan->seeks_write)
        watch(debugger, &scan->written, 1);
    else
        watch_watchpoints(debugger);
}

static void begin_reverse_continue(Debugger *debugger) {
    uint64_t step = debugger_step(debugger);
    uint64_t last_step = step - (step && debugger_is_at_step(debugger));
    uint64_t finding = timeline_latest_pause(&debugger->timeline, last_step);
    Goal fallback = step_goal(debugger, finding, finding ? MOVE_AT_FINDING : MOVE_AT_START);
    if (!debugger->breakpoint_count && !debugger->watchpoints.count) {
        jump_to(debugger, fallback);
        return;
    }
    debugger->motion.scan = (Scan){
        .origin = now(debugger), .last_step = last_step, .found = fallback, .found_step = finding};
    scan_stretch(debugger, now(debugger));
}

static void begin_last_write(Debugger *debugger, AddressRange written) {
    debugger->motion.scan = (Scan){.origin = now(debugger),
                                   .last_step = debugger_step(debugger),
                                   .seeks_write = true,
                                   .written = written,
                                   .found = count_goal(now(debugger), MOVE_NEVER_WRITTEN)};
    scan_stretch(debugger, now(debugger));
}

void move_begin(Debugger *debugger, Move move) {
    move_interrupt(debugger);
    if (!debugger->run.has_started && move.action != MOVE_FINISH && move.action != MOVE_CONTINUE) {
        head_for(debugger,
                 step_goal(debugger, move.action == MOVE_SEEK ? move.step : 0, MOVE_DONE));
        return;
    }
    bool by_instruction = move.by_instruction || debugger->steps_by_instruction;
    switch (move.action) {
    case MOVE_STEP:
    case MOVE_OVER:
        if (by_instruction)
            begin_instruction(debugger, move.action == MOVE_OVER);
        else
            begin_line(debugger, move.action);
        break;
    case MOVE_BACK: begin_back(debugger, by_instruction); break;
    case MOVE_OUT: begin_out(debugger); break;
    case MOVE_CONTINUE: head_on(debugger, (Goal){0}); break;
    case MOVE_REVERSE_CONTINUE: begin_reverse_continue(debugger); break;
    case MOVE_RESTART: jump_to(debugger, step_goal(debugger, 0, MOVE_DONE)); break;
    case MOVE_SEEK: jump_to(debugger, step_goal(debugger, move.step, MOVE_DONE)); break;
    case MOVE_FINISH: jump_to(debugger, count_goal(UINT64_MAX, MOVE_AT_END)); break;
    case MOVE_LAST_WRITE: begin_last_write(debugger, move.written); break;
    }
}

// ---- Running.

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// An observer's stop leaves an instruction's aftermath undone, and that is no state to show or
// save.
static MachineStop run_machine(Debugger *debugger, uint64_t budget) {
    debugger->is_running = true;
    MachineStop stop = machine_run(debugger->machine, budget);
    while (stop == MACHINE_OBSERVER)
        stop = machine_run(debugger->machine, 0);
    debugger->is_running = false;
    return stop;
}

static MachineStop run_slice(Debugger *debugger, uint64_t budget) {
    const Goal *goal = &debugger->motion.goal;
    if (goal->at_count)
        budget = smaller(budget, goal->count - now(debugger));
    budget = smaller(budget, history_distance_to_next(debugger));
    MachineStop stop = run_machine(debugger, debugger->motion.has_arrived ? 0 : budget);
    if (stop == MACHINE_ENDED)
        stepper_end(debugger);
    if (stop == MACHINE_ENDED || stop == MACHINE_BUDGET)
        history_record(debugger);
    timeline_reach(&debugger->timeline, debugger_step(debugger), debugger->run.has_ended);
    return stop;
}

static bool is_at_goal(Debugger *debugger) {
    Motion *motion = &debugger->motion;
    // Without a line table, a step's place is known only once step 0 has been reached.
    if (debugger->steps_by_instruction && motion->goal.at_step && debugger->run.has_started)
        motion->goal = step_goal(debugger, motion->goal.step, motion->goal.outcome);
    return motion->has_arrived || debugger->run.has_ended ||
           (motion->goal.at_count && now(debugger) >= motion->goal.count);
}

static MoveStop conclude(Debugger *debugger) {
    MoveStop outcome = debugger->motion.goal.outcome;
    move_interrupt(debugger);
    return debugger->run.has_ended && outcome != MOVE_NEVER_WRITTEN ? MOVE_AT_END : outcome;
}

MoveStop move_resume(Debugger *debugger, uint64_t budget) {
    Motion *motion = &debugger->motion;
    while (motion->phase != PHASE_IDLE) {
        if (!motion->is_unsettled && is_at_goal(debugger)) {
            if (motion->phase == PHASE_FORWARD)
                return conclude(debugger);
            scan_stretch(debugger, motion->scan.stretch);
            continue;
        }
        if (!budget)
            return MOVE_OUT_OF_BUDGET;
        uint64_t before = now(debugger);
        MachineStop stop = run_slice(debugger, budget);
        // A move that began while the program waited for input may lead back to that very moment.
        bool is_back = !motion->goal.heeds_stops && is_at_goal(debugger);
        motion->is_unsettled =
            stop == MACHINE_NEEDS_FILE || (stop == MACHINE_NEEDS_INPUT && !is_back);
        if (motion->is_unsettled)
            return stop == MACHINE_NEEDS_FILE ? MOVE_NEEDS_FILE : MOVE_NEEDS_INPUT;
        budget -= smaller(budget, now(debugger) - before);
    }
    return conclude(debugger);
}

bool move_select_thread(Debugger *debugger, unsigned thread) {
    if (thread && !machine_find_thread(debugger->machine, thread))
        return false;
    move_interrupt(debugger);
    if (thread && debugger->run.has_started)
        debugger->run.step_thread = thread;
    if (debugger->run.has_ended)
        return true;
    machine_choose_thread(debugger->machine, thread);
    run_machine(debugger, 0);
    debugger_rewrite_history(debugger);
    return true;
}
