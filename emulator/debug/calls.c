// Keeps each thread's CallStack and dead frames in step with the program.
#include "emulator/debug/state.h"
#include "emulator/support/hints.h"

static FrameNotice notice_of(const ThreadState *thread, const Activation *activation) {
    return (FrameNotice){activation->id, activation->routine->function, activation->cfa,
                         activation->cfa - activation->routine->frame_size, thread->number};
}

// Returns NULL once the step has its fill.
static CallEvent *add_event(Debugger *debugger, const Activation *activation, Engine *engine) {
    uint64_t step = debugger_coming_step(debugger);
    CallEvents *events = &debugger->run.events[step & 1];
    if (events->step != step) {
        events->step = step;
        events->count = 0;
    }
    if (events->count == MAX_CALL_EVENTS)
        return NULL;
    CallEvent *event = &events->items[events->count++];
    event->kind = CALL_ENTERED;
    event->function = activation->routine->function;
    event->instruction = engine_instruction_count(engine);
    event->has_value = false;
    return event;
}

void calls_note_call(const Debugger *debugger, Activation *caller, const Registers *registers,
                     GuestAddress return_address, GuestAddress sp) {
    const GeneralRegister *names = call_stack_kept_registers(debugger->info->mode);
    for (unsigned i = 0; i < KEPT_REGISTER_COUNT; i++)
        caller->kept[i] = registers->general[names[i]];
    caller->rbp = registers->general[RBP];
    caller->pc = return_address;
    caller->sp = sp;
    caller->is_calling = true;
}

static void build_over_dead_frames(ThreadState *thread, GuestAddress low) {
    while (thread->dead_count &&
           thread->dead[(thread->dead_end - 1) % MAX_DEAD_FRAMES].activation.cfa > low) {
        thread->dead_end--;
        thread->dead_count--;
    }
}

Activation *calls_push(Debugger *debugger, ThreadState *thread, const Site *site, Engine *engine,
                       GuestAddress cfa) {
    GuestAddress return_address = 0;
    engine_read(engine, cfa - debugger->info->word_size, &return_address,
                debugger->info->word_size);
    Activation *caller = call_stack_top(&thread->calls);
    const Site *back = sites_at(&debugger->sites, return_address);
    bool is_direct = caller && back && back->routine == caller->routine;
    // A call that never returns may be its function's last instruction, with no site after it.
    if (caller && !is_direct && !caller->is_calling)
        is_direct = info_scope_contains(caller->routine->function->scope, return_address - 1);
    if (is_direct && (site->flags & SITE_ENTRY))
        calls_note_call(debugger, caller, engine_registers(engine), return_address, cfa);

    Activation *activation = call_stack_push(&thread->calls);
    activation->id = ++debugger->run.activations;
    activation->cfa = cfa;
    activation->return_address = return_address;
    activation->pc = activation->step_pc = 0;
    activation->routine = site->routine;
    activation->row = site->row;
    activation->is_calling = false;
    activation->in_prologue = site->flags & SITE_ENTRY;
    activation->is_callback = !is_direct;
    activation->is_tail_call = false;

    FrameNotice notice = notice_of(thread, activation);
    build_over_dead_frames(thread, notice.low);
    add_event(debugger, activation, engine);
    for (size_t i = 0; i < debugger->listeners.count; i++)
        if (debugger->listeners.items[i].frame_entered)
            debugger->listeners.items[i].frame_entered(debugger->listeners.items[i].context,
                                                       &notice);
    return activation;
}

// A function that ends by jumping into a library returns unseen. It has done so once something else
// lies in its return address's slot, or the stack has shrunk past it.
static bool has_returned_unseen(const Debugger *debugger, const Activation *activation,
                                Engine *engine) {
    unsigned word_size = debugger->info->word_size;
    if (!activation || !activation->is_calling || activation->sp + word_size != activation->cfa)
        return false;
    GuestAddress held = 0;
    engine_read(engine, activation->sp, &held, word_size);
    return held != activation->return_address ||
           engine_registers(engine)->general[RSP] > activation->sp;
}

void calls_drop_returned(Debugger *debugger, ThreadState *thread, Engine *engine) {
    while (has_returned_unseen(debugger, call_stack_top(&thread->calls), engine))
        calls_leave(debugger, thread, NULL, engine);
}

void calls_enter(Debugger *debugger, ThreadState *thread, const Site *site, Engine *engine) {
    calls_drop_returned(debugger, thread, engine);
    GuestAddress cfa = engine_registers(engine)->general[RSP] + debugger->info->word_size;
    const Activation *top = call_stack_top(&thread->calls);
    bool is_tail_call = top && top->cfa == cfa;
    // Optimised code may loop back to its very first instruction.
    if (is_tail_call && top->routine == site->routine && !top->is_calling)
        return;
    if (is_tail_call)
        calls_leave(debugger, thread, NULL, engine);
    calls_push(debugger, thread, site, engine, cfa)->is_tail_call = is_tail_call;
}

static ReturnRegisters return_registers(const Registers *registers) {
    unsigned top = registers->x87.status >> 11;
    return (ReturnRegisters){
        registers->general[RAX], registers->general[RDX],      registers->xmm[0],
        registers->xmm[1],       registers->x87.data[top % 8], registers->x87.data[(top + 1) % 8]};
}

static const DeadActivation *bury(ThreadState *thread, const Activation *activation,
                                  const Site *site, Engine *engine) {
    uint64_t size = activation->routine->frame_size;
    if (activation->cfa - activation->sp > size)
        size = activation->cfa - activation->sp;
    build_over_dead_frames(thread, activation->cfa - size);
    DeadActivation *dead = &thread->dead[thread->dead_end++ % MAX_DEAD_FRAMES];
    thread->dead_count += thread->dead_count < MAX_DEAD_FRAMES;
    COPY_INLINE(&dead->activation, activation);
    dead->return_instruction = site ? site->address : 0;
    dead->returned = return_registers(engine_registers(engine));
    dead->byte_count = size < DEAD_FRAME_MAX_BYTES ? (size_t)size : DEAD_FRAME_MAX_BYTES;
    if (engine_read(engine, activation->cfa - dead->byte_count, dead->bytes, dead->byte_count))
        dead->byte_count = 0;
    return dead;
}

void calls_leave(Debugger *debugger, ThreadState *thread, const Site *site, Engine *engine) {
    const DeadActivation *dead = bury(thread, call_stack_top(&thread->calls), site, engine);
    CallEvent *event = add_event(debugger, &dead->activation, engine);
    if (event) {
        event->kind = CALL_RETURNED;
        event->has_value = site != NULL;
        COPY_INLINE(&event->returned, &dead->returned);
    }
    FrameNotice notice = notice_of(thread, &dead->activation);
    for (size_t i = 0; i < debugger->listeners.count; i++)
        if (debugger->listeners.items[i].frame_left)
            debugger->listeners.items[i].frame_left(debugger->listeners.items[i].context, &notice);
    call_stack_pop(&thread->calls);
    thread->is_leaving = site != NULL;

    // For the caller's own line, a callback is part of the library call that it stepped over.
    const Activation *caller = call_stack_top(&thread->calls);
    if (caller && (dead->activation.is_callback || !site))
        thread->line = thread->range = caller->row;
}

static GuestAddress cfa_at(const Debugger *debugger, const Site *site, const Registers *registers) {
    const UnwindRow *row = info_unwind_row_at(debugger->info, site->address);
    if (row && row->has_cfa)
        return registers->general[row->cfa_register] + (uint64_t)row->cfa_offset;
    return registers->general[RSP] + site->routine->frame_size;
}

// How many activations remain once those that a jump to `site` has passed over are gone.
static size_t depth_after_jump(const ThreadState *thread, const Site *site, GuestAddress sp) {
    size_t depth = call_stack_depth(&thread->calls);
    for (size_t i = depth; i > 0; i--) {
        const Activation *activation = call_stack_at(&thread->calls, i - 1);
        if (activation->cfa > sp && activation->routine == site->routine)
            return i;
    }
    while (depth && call_stack_at(&thread->calls, depth - 1)->cfa <= sp)
        depth--;
    return depth;
}

void calls_resynchronise(Debugger *debugger, ThreadState *thread, const Site *site,
                         Engine *engine) {
    const Registers *registers = engine_registers(engine);
    GuestAddress sp = registers->general[RSP];
    for (size_t depth = depth_after_jump(thread, site, sp);
         call_stack_depth(&thread->calls) > depth;)
        calls_leave(debugger, thread, NULL, engine);
    const Activation *top = call_stack_top(&thread->calls);
    if (top && top->routine == site->routine)
        return;
    // Its entry was never seen: swapcontext, or a smashed return address, led here.
    GuestAddress cfa = cfa_at(debugger, site, registers);
    calls_push(debugger, thread, site, engine, cfa > sp ? cfa : sp + debugger->info->word_size);
}
