// Each value's facts say what it may be: one of the method's first allocation sites, one of its
// first parameters, or something else. An object escapes if it is stored, thrown, returned or
// locked, if it shares a variable with another object, or if it is passed to a method that cannot
// be known or that lets it escape. A site has one place per frame, so its object also escapes if it
// is still used after the site has run again. Calls are followed as deeply as C2 would inline them.
#include "emulator/jvm/linker/escape.h"

#include "emulator/jvm/classfile/flow.h"
#include "emulator/jvm/heap/heap.h"
#include "emulator/jvm/linker/loader.h"

enum { MAX_SITES = 24, MAX_PARAMETERS = 15, MAX_CALL_DEPTH = 6, MAX_METHODS = 256 };
enum { STALE_SHIFT = MAX_SITES, PARAMETER_SHIFT = 2 * MAX_SITES };
static const uint64_t SITES = (1ULL << MAX_SITES) - 1, OTHER = 1ULL << 63;

typedef struct EscapePlan {
    uint32_t count, bytes;
    struct {
        uint32_t pc, offset;
        Class *class;
    } sites[MAX_SITES];
} EscapePlan;

typedef struct {
    Vm *vm;
    uint32_t depth, *methods_left;
    EscapePlan candidates;        // Only the outermost method has any.
    Class *exact[MAX_PARAMETERS]; // A parameter's class, where the caller knows it.
    uint64_t escaped, returned;
} Analysis;

static bool analyse(Analysis *analysis, const Method *method);

// A class that is missing only makes the analysis cautious. One on its way makes it wait.
static void forgive(Vm *vm) {
    if (vm->trap.kind != TRAP_NEED_PIECE)
        vm->trap.kind = TRAP_NONE;
}

static Class *exact_class(const Analysis *analysis, uint64_t facts) {
    if (facts & (facts - 1) || !facts || facts == OTHER)
        return NULL;
    int bit = __builtin_ctzll(facts);
    return bit < MAX_SITES          ? analysis->candidates.sites[bit].class
           : bit >= PARAMETER_SHIFT ? analysis->exact[bit - PARAMETER_SHIFT]
                                    : NULL;
}

static bool is_overridden(const Vm *vm, const Method *method) {
    for (size_t i = 0; i < vm->program.count; i++)
        if (vm->program.items[i] != method->owner &&
            class_method(vm->program.items[i], method->name, method->descriptor))
            return true;
    return false;
}

static const Method *known_target(Analysis *analysis, Class *from, const Bytecode *bytecode,
                                  const FlowValue *operands) {
    Vm *vm = analysis->vm;
    if (bytecode->opcode == OP_INVOKEDYNAMIC)
        return NULL;
    Method *method = resolve_method(vm, from, bytecode->index);
    if (!method || !(method->flags & ACC_STATIC) == (bytecode->opcode == OP_INVOKESTATIC))
        return NULL;
    if (bytecode->opcode == OP_INVOKESTATIC || bytecode->opcode == OP_INVOKESPECIAL ||
        method->flags & (ACC_FINAL | ACC_PRIVATE) || method->owner->flags & ACC_FINAL)
        return method;
    Class *receiver = exact_class(analysis, operands[0].facts);
    if (receiver)
        return resolve_virtual(vm, receiver, method);
    // All of the program's classes are known, so one that nothing overrides is as good as final.
    return method->owner->from_program && !(method->owner->flags & ACC_INTERFACE) &&
                   !is_overridden(vm, method)
               ? method
               : NULL;
}

static uint64_t follow_call(Flow *flow, const Bytecode *bytecode, const FlowValue *operands,
                            uint32_t count) {
    Analysis *caller = flow->context;
    Analysis callee = {.vm = caller->vm, caller->depth + 1, caller->methods_left};
    uint64_t passed = 0, result = OTHER;
    for (uint32_t i = 0; i < count; i++) {
        passed |= operands[i].facts & ~OTHER;
        if (i < MAX_PARAMETERS)
            callee.exact[i] = exact_class(caller, operands[i].facts);
    }
    if (!passed)
        return OTHER;
    const Method *target = known_target(caller, flow->method->owner, bytecode, operands);
    bool followed = target && analyse(&callee, target);
    forgive(caller->vm);
    if (followed)
        result = callee.returned & OTHER;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t parameter = i < MAX_PARAMETERS ? 1ULL << (PARAMETER_SHIFT + i) : 0;
        if (!followed || !parameter || callee.escaped & parameter)
            caller->escaped |= operands[i].facts;
        else if (callee.returned & parameter)
            result |= operands[i].facts;
    }
    return result;
}

static uint64_t follow_new(Flow *flow, const Bytecode *bytecode) {
    Analysis *analysis = flow->context;
    EscapePlan *candidates = &analysis->candidates;
    uint32_t site = 0;
    while (site < candidates->count && candidates->sites[site].pc != bytecode->pc)
        site++;
    if (analysis->depth || site == MAX_SITES)
        return OTHER;
    Class *class = resolve_class(analysis->vm, flow->method->owner, bytecode->index);
    forgive(analysis->vm);
    if (!class || class->strength || class->has_finalizer) // The collector must find these.
        return OTHER;
    candidates->count += site == candidates->count;
    candidates->sites[site].pc = bytecode->pc;
    candidates->sites[site].class = class;
    uint64_t bit = 1ULL << site;
    for (uint32_t i = 0; i < flow->used; i++)
        if (flow->values[i].facts & bit)
            flow->values[i].facts = (flow->values[i].facts & ~bit) | bit << STALE_SHIFT;
    return bit;
}

static uint64_t follow(Flow *flow, const Bytecode *bytecode, const FlowValue *operands,
                       uint32_t count) {
    Analysis *analysis = flow->context;
    if (analysis->vm->trap.kind) {
        flow->error = "a class is on its way";
        return OTHER;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t facts = operands[i].facts;
        analysis->escaped |= facts >> STALE_SHIFT & SITES;
        analysis->escaped |= facts & (facts - 1) ? facts & SITES : 0;
    }
    switch (bytecode->opcode) {
    case OP_ALOAD:
    case OP_ASTORE:
    case OP_CHECKCAST: return operands->facts;
    case OP_NEW: return follow_new(flow, bytecode);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return follow_call(flow, bytecode, operands, count);
    case OP_ARETURN:
        analysis->returned |= operands->facts;
        analysis->escaped |= operands->facts & SITES;
        return OTHER;
    case OP_PUTFIELD:
    case OP_PUTSTATIC:
    case OP_AASTORE:
    case OP_ATHROW:
    case OP_MONITORENTER: analysis->escaped |= operands[count - 1].facts; return OTHER;
    default: return OTHER;
    }
}

static uint64_t parameter_facts(Flow *flow, uint32_t slot) {
    const Analysis *analysis = flow->context;
    return analysis->depth && slot < MAX_PARAMETERS ? 1ULL << (PARAMETER_SHIFT + slot) : OTHER;
}

static bool analyse(Analysis *analysis, const Method *method) {
    if (!method->code || method->native || method->replacement || method->owner->hidden ||
        analysis->depth > MAX_CALL_DEPTH || !*analysis->methods_left)
        return false;
    --*analysis->methods_left;
    return flow_run(&(Flow){
        .method = method, .hooks = {parameter_facts, follow, NULL, OTHER}, .context = analysis});
}

static EscapePlan *make_plan(Vm *vm, const Method *method) {
    uint32_t methods_left = MAX_METHODS;
    Analysis analysis = {.vm = vm, .methods_left = &methods_left};
    bool complete = analyse(&analysis, method);
    if (vm->trap.kind)
        return NULL;
    EscapePlan *plan = metaspace_allocate(&vm->metaspace, 1, sizeof *plan);
    for (uint32_t i = 0; complete && i < analysis.candidates.count; i++) {
        if (analysis.escaped >> i & 1)
            continue;
        plan->sites[plan->count] = analysis.candidates.sites[i];
        plan->sites[plan->count].offset = plan->bytes;
        plan->bytes += plan->sites[plan->count++].class->instance_size;
    }
    return plan;
}

// All the places get a header at once, so that the collector can walk them. A serial number of 0
// says that a site has not run yet.
static bool reserve_places(Vm *vm, Frame *frame, const EscapePlan *plan) {
    Thread *thread = vm_thread(vm);
    if (thread->state.scalar_top + plan->bytes > heap_scalars_start(vm, thread) + SCALAR_BYTES)
        return false;
    frame->scalars = thread->state.scalar_top;
    thread->state.scalar_top += plan->bytes;
    memset(vm->memory + frame->scalars, 0, plan->bytes);
    for (uint32_t i = 0; i < plan->count; i++)
        store_32(vm, frame->scalars + plan->sites[i].offset + CLASS_OFFSET,
                 plan->sites[i].class->id);
    return true;
}

Ref escape_new(Vm *vm, const Class *class) {
    Frame *frame = vm_frame(vm);
    if (!frame->method->escape_plan)
        frame->method->escape_plan = make_plan(vm, frame->method);
    const EscapePlan *plan = frame->method->escape_plan;
    for (uint32_t i = 0; plan && i < plan->count; i++) {
        if (plan->sites[i].pc != frame->pc || (!frame->scalars && !reserve_places(vm, frame, plan)))
            continue;
        Ref object = frame->scalars + plan->sites[i].offset;
        heap_format(vm, object, class, class->instance_size);
        vm->state.heap.eliminated_bytes += class->instance_size;
        vm->state.heap.eliminated_objects++;
        vm_note(vm, (Event){EVENT_ELIMINATE, class->instance_size, .class = class});
        return object;
    }
    return 0;
}

uint32_t escape_scalar_bytes(const Method *method) {
    return method->escape_plan->bytes;
}
