#include "emulator/engine/core/interpreter.h"

#include "emulator/engine/core/code_cache.h"
#include "emulator/engine/core/execute/common.h"
#include "emulator/engine/core/execute/execute.h"
#include "emulator/engine/core/handlers.h"
#include "emulator/engine/core/tracker/follow.h"

static void leave_before(Cpu *cpu, unsigned instruction) {
    cpu->engine.registers.rip = block_instruction_address(cpu->block, instruction);
    cpu->fuel -= instruction;
}

// Decides what follows an op that has run. Returns false once the block has been left.
static bool goes_on_after(Cpu *cpu, const Op *op) {
    unsigned next = op->instruction + 1;
    if (cpu->interruption == INTERRUPT_AT_INSTRUCTION)
        leave_before(cpu, op->instruction);
    else if (op_ends_block(op))
        cpu->fuel -= next;
    else
        return true;
    return false;
}

void interpreter_step_through(Cpu *cpu, const Op *op) {
    for (;; op++) {
        // Instructions such as nop have no ops, so the fuel may end between two ops' instructions.
        unsigned limit = cpu->fuel;
        if (cpu->interruption && op > cpu->block->ops && op[-1].instruction < limit)
            limit = op[-1].instruction + 1;
        if (op->instruction >= limit) {
            leave_before(cpu, limit);
            return;
        }
        if (cpu->tracker)
            follow_op(cpu, op);
        execute_op(cpu, op);
        if (!goes_on_after(cpu, op))
            return;
    }
}

void interpreter_wind_up(Cpu *cpu, const Op *op) {
    if (goes_on_after(cpu, op))
        interpreter_step_through(cpu, op + 1);
}

static ALWAYS_INLINE uint64_t near_address(const Cpu *cpu, const Op *op) {
    return cpu->slots[op->left] + op->constant;
}

// These four return false, having changed nothing, if the page is not in the TLB.

static ALWAYS_INLINE bool load(Cpu *cpu, const Op *op, const TlbEntry *tlb, GuestAddress address,
                               unsigned size) {
    const TlbEntry *entry = &tlb[tlb_index(address)];
    if (UNLIKELY(!tlb_covers(entry, address, size) || (size == 16 && is_misaligned(op, address))))
        return false;
    uint64_t value[2] = {0};
    memcpy(value, tlb_host(entry, address), size);
    memcpy(&cpu->slots[op->target], value, size == 16 ? 16 : 8);
    return true;
}

static ALWAYS_INLINE bool store(Cpu *cpu, const Op *op, GuestAddress address, unsigned size) {
    const TlbEntry *entry = &cpu->write_tlb[tlb_index(address)];
    if (UNLIKELY(!tlb_covers(entry, address, size) || (size == 16 && is_misaligned(op, address))))
        return false;
    memcpy(tlb_host(entry, address), &cpu->slots[op->target], size);
    return true;
}

static ALWAYS_INLINE bool push(Cpu *cpu, const Op *op, unsigned size) {
    uint64_t value = near_address(cpu, op), top = cpu->slots[SLOT_RSP] - size;
    const TlbEntry *entry = &cpu->write_tlb[tlb_index(top)];
    if (UNLIKELY(!tlb_covers(entry, top, size)))
        return false;
    memcpy(tlb_host(entry, top), &value, size);
    cpu->slots[SLOT_RSP] = top;
    return true;
}

static ALWAYS_INLINE bool pop(Cpu *cpu, const Op *op, unsigned size) {
    uint64_t value = 0, top = cpu->slots[op->left];
    const TlbEntry *entry = &cpu->read_tlb[tlb_index(top)];
    if (UNLIKELY(!tlb_covers(entry, top, size)))
        return false;
    memcpy(&value, tlb_host(entry, top), size);
    cpu->slots[SLOT_RSP] = (top + size + op->constant) & size_mask(size);
    cpu->slots[op->target] = value;
    return true;
}

// For a branch that directly follows a subtraction or logic.
static ALWAYS_INLINE bool is_taken(const Cpu *cpu, const Op *branch, Condition condition) {
    return flags_compare(condition, cpu->slots[SLOT_FLAGS_LEFT], cpu->slots[SLOT_FLAGS_RIGHT]) !=
           (branch->detail & IF_NOT);
}

// Runs one op that does not end the block, or returns false to leave it to execute_op.
static ALWAYS_INLINE bool run_inner(Cpu *cpu, const Op *op, Handler handler, uint64_t mask) {
    uint64_t *slots = cpu->slots;
    const TlbEntry *reads = cpu->read_tlb, *writes = cpu->write_tlb;
    switch (handler) {
    case DO_CONSTANT: slots[op->target] = op->constant; return true;
    case DO_MOVE: execute_move(cpu, op); return true;
    case DO_MOVE_4: slots[op->target] = (uint32_t)slots[op->left]; return true;
    case DO_MOVE_8: slots[op->target] = slots[op->left]; return true;
    case DO_INSERT: execute_insert(cpu, op); return true;
    case DO_SIGN_EXTEND: execute_sign_extend(cpu, op); return true;
    case DO_ADDRESS: slots[op->target] = op_address(cpu, op) & size_mask(op->size); return true;
    case DO_ADDRESS_NEAR_8: slots[op->target] = near_address(cpu, op); return true;
    case DO_LOAD_1: return load(cpu, op, reads, op_address(cpu, op) & mask, 1);
    case DO_LOAD_2: return load(cpu, op, reads, op_address(cpu, op) & mask, 2);
    case DO_LOAD_4: return load(cpu, op, reads, op_address(cpu, op) & mask, 4);
    case DO_LOAD_8: return load(cpu, op, reads, op_address(cpu, op) & mask, 8);
    case DO_LOAD_16: return load(cpu, op, reads, op_address(cpu, op) & mask, 16);
    case DO_LOAD_NEAR_4: return load(cpu, op, reads, near_address(cpu, op) & mask, 4);
    case DO_LOAD_NEAR_8: return load(cpu, op, reads, near_address(cpu, op) & mask, 8);
    case DO_LOAD_TO_MODIFY_1: return load(cpu, op, writes, op_address(cpu, op) & mask, 1);
    case DO_LOAD_TO_MODIFY_2: return load(cpu, op, writes, op_address(cpu, op) & mask, 2);
    case DO_LOAD_TO_MODIFY_4: return load(cpu, op, writes, op_address(cpu, op) & mask, 4);
    case DO_LOAD_TO_MODIFY_8: return load(cpu, op, writes, op_address(cpu, op) & mask, 8);
    case DO_STORE_1: return store(cpu, op, op_address(cpu, op) & mask, 1);
    case DO_STORE_2: return store(cpu, op, op_address(cpu, op) & mask, 2);
    case DO_STORE_4: return store(cpu, op, op_address(cpu, op) & mask, 4);
    case DO_STORE_8: return store(cpu, op, op_address(cpu, op) & mask, 8);
    case DO_STORE_16: return store(cpu, op, op_address(cpu, op) & mask, 16);
    case DO_STORE_NEAR_4: return store(cpu, op, near_address(cpu, op) & mask, 4);
    case DO_STORE_NEAR_8: return store(cpu, op, near_address(cpu, op) & mask, 8);
    case DO_PUSH_4: return push(cpu, op, 4);
    case DO_PUSH_8: return push(cpu, op, 8);
    case DO_POP_4: return pop(cpu, op, 4);
    case DO_POP_8: return pop(cpu, op, 8);
    case DO_ADD: execute_sum(cpu, op, RECIPE_ADD, op->size); return true;
    case DO_ADD_4: execute_sum(cpu, op, RECIPE_ADD, 4); return true;
    case DO_ADD_8: execute_sum(cpu, op, RECIPE_ADD, 8); return true;
    case DO_SUBTRACT: execute_sum(cpu, op, RECIPE_SUBTRACT, op->size); return true;
    case DO_SUBTRACT_4: execute_sum(cpu, op, RECIPE_SUBTRACT, 4); return true;
    case DO_SUBTRACT_8: execute_sum(cpu, op, RECIPE_SUBTRACT, 8); return true;
    case DO_AND: execute_logic(cpu, op, OP_AND, op->size); return true;
    case DO_OR: execute_logic(cpu, op, OP_OR, op->size); return true;
    case DO_XOR: execute_logic(cpu, op, OP_XOR, op->size); return true;
    case DO_CLEAR:
        slots[op->target] = 0;
        flags_defer(cpu, RECIPE_SUBTRACT, 8, 0, 0);
        return true;
    case DO_MULTIPLY: execute_multiply(cpu, op); return true;
    case DO_SHIFT_LEFT: execute_shift(cpu, op, OP_SHIFT_LEFT); return true;
    case DO_SHIFT_RIGHT: execute_shift(cpu, op, OP_SHIFT_RIGHT); return true;
    case DO_SHIFT_SIGNED: execute_shift(cpu, op, OP_SHIFT_SIGNED); return true;
    case DO_SET_IF: slots[op->target] = flags_test(cpu, op->detail); return true;
    case DO_SELECT: execute_select(cpu, op); return true;
    default: return false;
    }
}

static ALWAYS_INLINE void run(Cpu *cpu, bool tracked) {
    const uint64_t mask = cpu->address_mask;
    const uint32_t hot = cpu->cache->translator.hot;
    Block *block, *next = cpu->block;
    const Op *op;
    bool taken;
    goto enter;
    for (;;) {
        if (tracked) {
            follow_op(cpu, op);
            if (UNLIKELY(cpu->interruption))
                goto general;
        }
        Handler handler = op->handler;
        switch (handler) {
        default:
            if (!run_inner(cpu, op, handler, mask))
                goto general;
            op++;
            continue;
        case DO_CALL_8:
            if (!push(cpu, op, 8))
                goto general;
            goto jump;
        case DO_JUMP: goto jump;
        case DO_BRANCH: taken = flags_test(cpu, op->detail); break;
        case DO_COMPARE_BRANCH:
            execute_sum(cpu, op, RECIPE_SUBTRACT, op->size);
            taken = is_taken(cpu, op + 1, op[1].detail & ~IF_NOT);
            break;
        case DO_COMPARE_BRANCH_EQUAL:
            execute_sum(cpu, op, RECIPE_SUBTRACT, op->size);
            taken = is_taken(cpu, op + 1, IF_EQUAL);
            break;
        case DO_TEST_BRANCH:
            execute_logic(cpu, op, OP_AND, op->size);
            taken = is_taken(cpu, op + 1, op[1].detail & ~IF_NOT);
            break;
        case DO_TEST_BRANCH_EQUAL:
            execute_logic(cpu, op, OP_AND, op->size);
            taken = is_taken(cpu, op + 1, IF_EQUAL);
            break;
        case DO_RETURN_8:
            if (!pop(cpu, op++, 8)) {
                op--;
                goto general;
            }
            goto jump_indirect;
        case DO_JUMP_INDIRECT: goto jump_indirect;
        }
    follow_link:
        cpu->fuel -= block->instruction_count;
        next = block->next[taken];
        if (UNLIKELY(!cpu_can_enter(cpu, next))) {
            cpu->engine.registers.rip = block_successor(block, taken);
            cpu->broken_link = &block->next[taken];
            return;
        }
    enter:
        cpu->block = block = next;
        op = block->ops;
        if (UNLIKELY(++block->heat >= hot)) {
            if (!(op = translator_run(cpu, block)))
                return;
            block = cpu->block;
        }
        continue;
    jump:
        taken = true;
        goto follow_link;
    jump_indirect:;
        GuestAddress target = cpu->slots[op->left] & mask;
        cpu->fuel -= block->instruction_count;
        next = cpu->cache->jumps[jump_cache_index(target)];
        if (LIKELY(next->address == target && cpu_can_enter(cpu, next))) {
            block->next[1] = next; // For the translator to follow.
            goto enter;
        }
        cpu->engine.registers.rip = target;
        return;
    general:
        execute_op(cpu, op);
        if (UNLIKELY(cpu->interruption || op_ends_block(op))) {
            interpreter_wind_up(cpu, op);
            return;
        }
        op++;
    }
}

// Two functions, so that a browser optimises each only if it is used.
static __attribute__((noinline)) void run_plain(Cpu *cpu) {
    run(cpu, false);
}

static __attribute__((noinline)) void run_tracked(Cpu *cpu) {
    run(cpu, true);
}

void interpreter_run(Cpu *cpu) {
    (cpu->tracker ? run_tracked : run_plain)(cpu);
}
