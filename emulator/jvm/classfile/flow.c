#include "emulator/jvm/classfile/flow.h"

#include "emulator/jvm/classfile/descriptor.h"

// Both are far beyond anything that javac makes. They bound the memory at 64 MB, and the time
// at about a second.
enum { MAX_SAVED_VALUES = 1 << 22, MAX_WORK = 1 << 28 };

typedef struct {
    bool is_start, pending;
    uint32_t used;
    FlowValue *values; // NULL until a path reaches the block.
} Block;

typedef struct {
    Flow *flow;
    Block *blocks; // By pc.
    uint32_t first_pending;
    uint64_t saved, work;
} Solver;

static bool require(Flow *flow, bool condition, const char *error) {
    if (!condition && !flow->error)
        flow->error = error;
    return !flow->error;
}

static void push_slot(Flow *flow, FlowValue value) {
    const Method *method = flow->method;
    if (require(flow, flow->used < (uint32_t)method->max_locals + method->max_stack,
                "the operand stack overflows"))
        flow->values[flow->used++] = value;
}

static void push(Flow *flow, char kind, uint64_t facts) {
    if (kind && kind != 'V')
        push_slot(flow, (FlowValue){kind, facts});
    if (descriptor_slots(kind) == 2)
        push_slot(flow, (FlowValue){'2', 0});
}

static bool holds(const FlowValue *values, char kind) {
    return values[0].kind == kind && (descriptor_slots(kind) == 1 || values[1].kind == '2');
}

static bool pop_slots(Flow *flow, uint32_t count) {
    if (require(flow, flow->used >= flow->method->max_locals + count, "the operand stack is empty"))
        flow->used -= count;
    return !flow->error;
}

static uint64_t execute(Flow *flow, const Bytecode *bytecode, const FlowValue *operands,
                        uint32_t count) {
    return flow->hooks.execute && !flow->error
               ? flow->hooks.execute(flow, bytecode, operands, count)
               : 0;
}

// Pops values of these kinds, of which the last is on top, and gives the facts of the result.
static uint64_t consume(Flow *flow, const Bytecode *bytecode, const char *kinds) {
    uint32_t before = flow->used;
    for (size_t i = strlen(kinds); i-- && pop_slots(flow, descriptor_slots(kinds[i]));)
        require(flow, holds(flow->values + flow->used, kinds[i]), "an operand has the wrong type");
    return execute(flow, bytecode, flow->values + flow->used, before - flow->used);
}

static void rearrange(Flow *flow, Opcode opcode) {
    // The count of slots taken, then which of them are put back.
    static const char *const patterns[] = {"1",     "2",      "100",     "2101", "32012",
                                           "20101", "312012", "4230123", "210"};
    const char *pattern = patterns[opcode - OP_POP];
    FlowValue taken[4];
    if (!pop_slots(flow, (uint32_t)(*pattern - '0')))
        return;
    memcpy(taken, flow->values + flow->used, (size_t)(*pattern - '0') * sizeof *taken);
    while (*++pattern)
        push_slot(flow, taken[*pattern - '0']);
}

static FlowValue *local(Flow *flow, uint32_t index, char kind, bool reading) {
    if (!require(flow, index + descriptor_slots(kind) <= flow->method->max_locals,
                 "a local variable is out of range"))
        return NULL;
    return require(flow, !reading || holds(flow->values + index, kind),
                   "a local variable is unset or has the wrong type")
               ? flow->values + index
               : NULL;
}

static void store(Flow *flow, uint32_t index, char kind, uint64_t facts) {
    FlowValue *value = local(flow, index, kind, false);
    if (!value)
        return;
    value[0] = (FlowValue){kind, facts};
    if (descriptor_slots(kind) == 2)
        value[1] = (FlowValue){'2', 0};
}

static void invoke(Flow *flow, const Bytecode *bytecode, Symbol descriptor) {
    char kinds[258] = {0}, *next = kinds;
    if (bytecode->opcode != OP_INVOKESTATIC && bytecode->opcode != OP_INVOKEDYNAMIC)
        *next++ = 'A';
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type))
        *next++ = descriptor_kind(*type);
    push(flow, descriptor_kind(*descriptor_result(descriptor)), consume(flow, bytecode, kinds));
}

static void access_field(Flow *flow, const Bytecode *bytecode, Symbol descriptor) {
    bool reads = bytecode->opcode == OP_GETSTATIC || bytecode->opcode == OP_GETFIELD;
    char kind = descriptor_kind(*descriptor), kinds[] = {'A', (char)(reads ? 0 : kind), 0};
    uint64_t facts = consume(flow, bytecode, kinds + (bytecode->opcode < OP_GETFIELD));
    if (reads)
        push(flow, kind, facts);
}

static void load_constant(Flow *flow, const Bytecode *bytecode, const Constant *constant) {
    static const char numbers[] = "IFJD";
    char kind = 'A';
    if (constant->tag <= CONSTANT_DOUBLE)
        kind = numbers[constant->tag - CONSTANT_INTEGER];
    push(flow, kind, consume(flow, bytecode, ""));
}

static void transfer(Flow *flow, const Bytecode *bytecode) {
    Opcode opcode = bytecode->opcode;
    const OpcodeInfo *info = &opcode_table[opcode];
    const Constant *constants = flow->method->owner->constants;
    if (opcode_within(opcode, OP_ILOAD, OP_ALOAD)) {
        const FlowValue *value = local(flow, bytecode->index, *info->pushes, true);
        push(flow, *info->pushes, execute(flow, bytecode, value, 1));
    } else if (opcode_within(opcode, OP_ISTORE, OP_ASTORE)) {
        store(flow, bytecode->index, *info->pops, consume(flow, bytecode, info->pops));
    } else if (opcode == OP_IINC) {
        local(flow, bytecode->index, 'I', true);
    } else if (opcode_within(opcode, OP_POP, OP_SWAP)) {
        rearrange(flow, opcode);
    } else if (opcode_within(opcode, OP_LDC, OP_LDC2_W)) {
        load_constant(flow, bytecode, &constants[bytecode->index]);
    } else if (opcode_within(opcode, OP_GETSTATIC, OP_PUTFIELD)) {
        access_field(flow, bytecode, constants[bytecode->index].descriptor);
    } else if (opcode_within(opcode, OP_INVOKEVIRTUAL, OP_INVOKEDYNAMIC)) {
        invoke(flow, bytecode, constants[bytecode->index].descriptor);
    } else if (opcode == OP_MULTIANEWARRAY) {
        char kinds[256] = {0};
        memset(kinds, 'I', (size_t)bytecode->value);
        push(flow, 'A', consume(flow, bytecode, kinds));
    } else {
        push(flow, *info->pushes, consume(flow, bytecode, info->pops));
    }
}

static bool join_value(const Flow *flow, FlowValue *into, FlowValue value) {
    FlowValue joined = {0, 0};
    if (into->kind == value.kind) {
        joined.kind = value.kind;
        joined.facts = flow->hooks.join ? flow->hooks.join(into->facts, value.facts)
                                        : into->facts | value.facts;
    }
    bool changed = joined.kind != into->kind || joined.facts != into->facts;
    *into = joined;
    return changed;
}

static void reach(Solver *solver, uint32_t pc) {
    Flow *flow = solver->flow;
    Block *block = &solver->blocks[pc];
    solver->work += flow->used + 1;
    solver->saved += block->values ? 0 : flow->used;
    if (!require(flow, solver->work < MAX_WORK && solver->saved < MAX_SAVED_VALUES,
                 "it is too complex"))
        return;
    if (!block->values) {
        block->values = memory_copy(flow->values, (flow->used + 1) * sizeof(FlowValue));
        block->used = flow->used;
        block->pending = true;
    } else if (require(flow, block->used == flow->used, "paths meet with different stacks")) {
        for (uint32_t i = 0; i < flow->used; i++)
            block->pending |= join_value(flow, &block->values[i], flow->values[i]);
    }
    if (block->pending && pc < solver->first_pending)
        solver->first_pending = pc;
}

static void reach_handlers(Solver *solver) {
    Flow *flow = solver->flow;
    const Method *method = flow->method;
    uint32_t used = flow->used;
    FlowValue bottom = flow->values[method->max_locals];
    solver->work += method->handler_count + 1;
    require(flow, solver->work < MAX_WORK, "it is too complex");
    for (uint32_t i = 0; i < method->handler_count && !flow->error; i++) {
        if (flow->pc < method->handlers[i].start || flow->pc >= method->handlers[i].end)
            continue;
        flow->used = method->max_locals;
        push(flow, 'A', flow->hooks.caught);
        reach(solver, method->handlers[i].target);
    }
    flow->values[method->max_locals] = bottom;
    flow->used = used;
}

static void run_block(Solver *solver, uint32_t pc) {
    Flow *flow = solver->flow;
    Block *block = &solver->blocks[pc];
    block->pending = false;
    flow->used = block->used;
    memcpy(flow->values, block->values, block->used * sizeof(FlowValue));
    do {
        Bytecode bytecode = bytecode_decode(flow->method, flow->pc = pc);
        reach_handlers(solver);
        transfer(flow, &bytecode);
        for (uint32_t i = 0; i < bytecode.target_count; i++)
            reach(solver, (uint32_t)bytecode_target(flow->method, &bytecode, i));
        pc += bytecode.length;
        if (!bytecode_falls_through(bytecode.opcode) ||
            !require(flow, pc < flow->method->code_length, "the code runs off its end"))
            return;
    } while (!solver->blocks[pc].is_start);
    reach(solver, pc);
}

static void mark_block_starts(const Method *method, Block *blocks) {
    for (uint32_t i = 0; i < method->handler_count; i++)
        blocks[method->handlers[i].target].is_start = true;
    for (uint32_t pc = 0; pc < method->code_length;) {
        Bytecode bytecode = bytecode_decode(method, pc);
        for (uint32_t i = 0; i < bytecode.target_count; i++)
            blocks[bytecode_target(method, &bytecode, i)].is_start = true;
        pc += bytecode.length;
    }
}

static uint32_t set_parameter(Flow *flow, uint32_t slot, char type) {
    store(flow, slot, descriptor_kind(type),
          flow->hooks.parameter ? flow->hooks.parameter(flow, slot) : 0);
    return slot + descriptor_slots(type);
}

bool flow_run(Flow *flow) {
    const Method *method = flow->method;
    Solver solver = {.flow = flow, .blocks = memory_zeroed(method->code_length, sizeof(Block))};
    flow->values = memory_zeroed(method->max_locals + method->max_stack + 1U, sizeof(FlowValue));
    flow->used = method->max_locals;
    uint32_t slot = method->flags & ACC_STATIC ? 0 : set_parameter(flow, 0, 'L');
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_skip(type))
        slot = set_parameter(flow, slot, *type);
    mark_block_starts(method, solver.blocks);
    reach(&solver, 0);
    while (solver.first_pending < method->code_length && !flow->error) {
        uint32_t pc = solver.first_pending++;
        solver.work++;
        if (solver.blocks[pc].pending)
            run_block(&solver, pc);
    }
    for (uint32_t pc = 0; pc < method->code_length; pc++)
        free(solver.blocks[pc].values);
    free(solver.blocks);
    free(flow->values);
    return !flow->error;
}
