// Unicorn announces each instruction before it runs, and never after. So an instruction is known
// to be complete, and is counted, when the next one is announced or cannot be fetched.
#include "emulator/engine/unicorn/unicorn.h"

enum { VECTOR_DIVIDE = 0, VECTOR_INVALID_OPCODE = 6 };

// One stretch of execution inside Unicorn.
typedef struct UnicornRun {
    uint64_t last_count; // The instruction count at which the budget is spent.
    bool in_flight;      // An instruction has been announced and not counted.
    GuestAddress address;
    unsigned size;
    UnicornSpecial special;
    VECTOR(UnicornRange) writes; // Its watched writes, which Unicorn reports before making them.
    bool watch_asked;
    UnicornRange rewritten; // Code that it changed: Unicorn may go on running the old translation.
    bool stopped;
    bool paused; // Left Unicorn only to do something that cannot be done inside.
    bool trapped;
    EngineStop stop;
} UnicornRun;

bool unicorn_watched(const UnicornEngine *engine, GuestAddress address, uint64_t size) {
    if (!engine->base.handlers.watch)
        return false;
    for (size_t i = 0; i < engine->watches.count; i++) {
        UnicornRange watch = engine->watches.items[i];
        if (address < watch.address + watch.size && watch.address < address + size)
            return true;
    }
    return false;
}

static bool stop_with(UnicornRun *run, StopReason reason) {
    run->stopped = true;
    run->stop.reason = reason;
    return true;
}

static void report_writes(UnicornEngine *engine) {
    UnicornRun *run = engine->run;
    const EngineHandlers *handlers = &engine->base.handlers;
    for (size_t i = 0; i < run->writes.count; i++) {
        UnicornRange write = run->writes.items[i];
        unicorn_collect_registers(engine);
        engine->base.registers.rip = run->address;
        run->watch_asked |= handlers->watch(handlers->context, write.address, write.size);
    }
    run->writes.count = 0;
}

static bool call_hook(UnicornEngine *engine, GuestAddress address, bool inside) {
    Engine *base = &engine->base;
    if (base->registers.hook_called || !base->handlers.hook)
        return false;
    const unsigned *tags = ordered_map_get(&engine->hooks, address);
    if (!tags)
        return false;
    if (inside)
        unicorn_collect_registers(engine);
    base->registers.hook_called = true;
    return base->handlers.hook(base->handlers.context, address, *tags);
}

// Execution has reached `address`. Returns whether the run stops there.
static bool arrive(UnicornEngine *engine, GuestAddress address, bool inside) {
    UnicornRun *run = engine->run;
    if (run->in_flight) {
        report_writes(engine);
        engine->base.instruction_count++;
        engine->base.registers.hook_called = false;
        run->in_flight = false;
    }
    if (run->watch_asked)
        return stop_with(run, STOP_WATCH);
    if (call_hook(engine, address, inside))
        return stop_with(run, STOP_HOOK);
    return engine->base.instruction_count == run->last_count && stop_with(run, STOP_BUDGET);
}

static void announce(UnicornEngine *engine, GuestAddress address, uint32_t size) {
    UnicornRun *run = engine->run;
    uint8_t bytes[INSTRUCTION_MAX_LENGTH];
    // The size of an invalid instruction is a large marker.
    run->size = unicorn_fetch(engine, address, bytes, size < sizeof bytes ? size : sizeof bytes);
    run->special = unicorn_classify(bytes, run->size, engine->base.mode);
    run->address = address;
    run->paused = run->special > SPECIAL_REPEAT;
    run->in_flight = !run->paused;
}

static void on_instruction(uc_engine *cpu, uint64_t address, uint32_t size, void *context) {
    UnicornEngine *engine = context;
    UnicornRun *run = engine->run;
    // Unicorn starts an instruction again, by itself, if it is about to change its own block.
    if (run->rewritten.size && run->in_flight && address == run->address)
        return;
    if (!run->stopped && !run->paused) {
        if (run->in_flight && run->special == SPECIAL_REPEAT && address == run->address)
            report_writes(engine);
        else if (!arrive(engine, address, true))
            announce(engine, address, size);
        if (!run->stopped && !run->watch_asked)
            run->paused |= run->rewritten.size || unicorn_views_crowded(engine);
    }
    if (run->stopped || run->paused)
        uc_emu_stop(cpu);
}

static void on_write(uc_engine *cpu, uc_mem_type type, uint64_t address, int size, int64_t value,
                     void *context) {
    (void)cpu, (void)type, (void)value;
    UnicornEngine *engine = context;
    if (unicorn_watched(engine, address, size))
        VECTOR_PUSH(&engine->run->writes, (UnicornRange){address, size});
    if (unicorn_holds_code(engine, address))
        engine->run->rewritten = (UnicornRange){address, size};
}

static unsigned protection_needed(uc_mem_type type) {
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT)
        return PROTECT_EXECUTE;
    return type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT ? PROTECT_WRITE
                                                                      : PROTECT_READ;
}

static bool on_miss(uc_engine *cpu, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context) {
    (void)cpu, (void)size, (void)value;
    UnicornEngine *engine = context;
    UnicornRun *run = engine->run;
    if (!run || run->stopped)
        return false;
    unsigned needed = protection_needed(type);
    AccessResult result = unicorn_show(engine, address, needed);
    if (result == ACCESS_OK)
        return true;
    run->stop = (EngineStop){.access = result, .address = address, .protection = needed};
    stop_with(run, STOP_MEMORY);
    return false;
}

static void on_exception(uc_engine *cpu, uint32_t vector, void *context) {
    UnicornRun *run = ((UnicornEngine *)context)->run;
    run->trapped = true;
    if (!run->stopped && vector == VECTOR_DIVIDE)
        stop_with(run, STOP_ARITHMETIC);
    if (!run->stopped)
        stop_with(run, vector == VECTOR_INVALID_OPCODE ? STOP_ILLEGAL : STOP_PROTECTION);
    uc_emu_stop(cpu);
}

void unicorn_install_callbacks(UnicornEngine *engine) {
    uc_hook handle;
    uc_hook_add(engine->cpu, &handle, UC_HOOK_CODE, on_instruction, engine, 1, 0);
    uc_hook_add(engine->cpu, &handle, UC_HOOK_MEM_WRITE, on_write, engine, 1, 0);
    uc_hook_add(engine->cpu, &handle, UC_HOOK_MEM_INVALID, on_miss, engine, 1, 0);
    uc_hook_add(engine->cpu, &handle, UC_HOOK_INTR, on_exception, engine, 1, 0);
}

static void settle_fault(UnicornEngine *engine) {
    UnicornRun *run = engine->run;
    EngineStop *stop = &run->stop;
    if (stop->reason == STOP_MEMORY && stop->protection == PROTECT_EXECUTE) {
        GuestAddress target = engine->base.registers.rip;
        if (arrive(engine, target, false))
            *stop = (EngineStop){.reason = stop->reason};
        engine->base.registers.rip = target;
    } else if (run->in_flight) {
        engine->base.registers.rip = run->address;
    }
    if (stop->reason == STOP_ILLEGAL)
        stop->byte_count =
            unicorn_fetch(engine, engine->base.registers.rip, stop->bytes, sizeof stop->bytes);
}

static void run_stretch(UnicornEngine *engine) {
    UnicornRun *run = engine->run;
    if (unicorn_views_crowded(engine))
        unicorn_hide(engine, 0, UINT64_MAX);
    unicorn_lend_registers(engine);
    uc_emu_start(engine->cpu, engine->base.registers.rip, 0, 0, 0);
    unicorn_collect_registers(engine);
    if (run->rewritten.size)
        unicorn_hide(engine, run->rewritten.address, run->rewritten.size);
    run->rewritten.size = 0;
    // Unicorn never sees an exception delivered, and would take the next for a double fault.
    if (run->trapped)
        uc_context_restore(engine->cpu, engine->fresh_cpu);
    if (!run->paused) {
        if (!run->stopped)
            stop_with(run, STOP_ILLEGAL);
        settle_fault(engine);
        return;
    }
    run->paused = run->in_flight = false;
    if (run->special <= SPECIAL_REPEAT)
        return;
    StopReason reason = unicorn_execute_special(&engine->base, run->special, run->size);
    if (reason != STOP_BUDGET)
        stop_with(run, reason);
}

EngineStop unicorn_run(Engine *base, uint64_t budget) {
    UnicornEngine *engine = (UnicornEngine *)base;
    // If the sum wraps around, the count never gets there, as befits such a budget.
    UnicornRun run = {.last_count = base->instruction_count + budget};
    engine->run = &run;
    while (!run.stopped && !arrive(engine, base->registers.rip, false))
        run_stretch(engine);
    engine->run = NULL;
    VECTOR_FREE(&run.writes);
    return run.stop;
}
