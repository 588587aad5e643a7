// Generates the tracker's common cases, in which everything is set and every pointer is in bounds.
// Each checks that its case applies before it changes anything, and otherwise calls follow_op.
#include "emulator/engine/core/tracker/state.h"
#include "emulator/engine/core/translate/generator.h"

static size_t unset_offset(Slot slot) {
    return offsetof(Cpu, engine.registers.shadows.unset) + slot * sizeof(uint64_t);
}

static size_t codes_offset(Slot slot) {
    return offsetof(Cpu, engine.registers.shadows.origins) + slot * sizeof(uint64_t);
}

// The low bytes of a slot's shadow.
static void push_shadow(Generator *generator, size_t offset_of(Slot), Slot slot, unsigned size) {
    if (slot == SLOT_ZERO)
        wasm_i64(&generator->wasm, 0);
    else
        push_field(generator, load_of(size), offset_of(slot));
}

static void copy_shadow(Generator *generator, size_t offset_of(Slot), Slot target, Slot source,
                        unsigned size) {
    push_local(generator, LOCAL_CPU);
    push_shadow(generator, offset_of, source, size);
    wasm_access(&generator->wasm, I64_STORE, offset_of(target));
}

static void copy_shadows(Generator *generator, Slot target, Slot source, unsigned size) {
    copy_shadow(generator, unset_offset, target, source, size);
    copy_shadow(generator, codes_offset, target, size >= 4 ? source : SLOT_ZERO, size);
}

// With an i64 on the stack.
static void branch_unless_zero(Generator *generator, WasmLabel label) {
    wasm_with_i64(&generator->wasm, I64_NE, 0);
    wasm_branch(&generator->wasm, W_BR_IF, label);
}

static void require_zero(Generator *generator, size_t offset_of(Slot), Slot slot, unsigned size,
                         WasmLabel slow) {
    if (slot == SLOT_ZERO)
        return;
    push_shadow(generator, offset_of, slot, size);
    branch_unless_zero(generator, slow);
}

static void require_inputs_zero(Generator *generator, size_t offset_of(Slot), const Op *op,
                                unsigned size, WasmLabel slow) {
    require_zero(generator, offset_of, op->left, size, slow);
    if (op->right != op->left)
        require_zero(generator, offset_of, op->right, size, slow);
}

// The inputs' codes combined, the right one scaled, in the low half of an i64.
static void push_code(Generator *generator, const Op *op, WasmOpcode operation, unsigned scale) {
    push_shadow(generator, codes_offset, op->left, 4);
    if (op->right == SLOT_ZERO)
        return;
    push_shadow(generator, codes_offset, op->right, 4);
    shift_by(generator, I64_SHL, scale);
    wasm_byte(&generator->wasm, operation);
    keep_low_bytes(generator, 4);
}

// `operation` gives the result's code; W_DROP means that it has none.
static void give_set_result(Generator *generator, const Op *op, WasmOpcode operation,
                            unsigned scale) {
    if (op->target == SLOT_DISCARD)
        return;
    set_field(generator, unset_offset(op->target), 0);
    push_local(generator, LOCAL_CPU);
    if (operation == W_DROP || op->size < cpu_word_size(generator->cpu))
        wasm_i64(&generator->wasm, 0);
    else
        push_code(generator, op, operation, scale);
    wasm_access(&generator->wasm, I64_STORE, codes_offset(op->target));
}

static void track_arithmetic(Generator *generator, const Op *op, WasmLabel slow) {
    bool masks = op->kind == OP_AND || op->kind == OP_OR;
    require_inputs_zero(generator, unset_offset, op, op->size, slow);
    if (masks && op->target != SLOT_DISCARD && op->size >= cpu_word_size(generator->cpu))
        require_inputs_zero(generator, codes_offset, op, 4, slow);
    give_set_result(generator, op,
                    op->kind == OP_ADD        ? I64_ADD
                    : op->kind == OP_SUBTRACT ? I64_SUB
                    : op->kind == OP_XOR      ? I64_XOR
                                              : W_DROP,
                    0);
    set_field(generator, unset_offset(UNSET_FLAGS), 0);
}

static void push_known_field(Generator *generator, WasmOpcode load, size_t offset) {
    push_local(generator, LOCAL_POINTER);
    wasm_access(&generator->wasm, load, offsetof(Tracker, known) + offset);
}

// With the address's code, which is not 0, in LOCAL_HOST.
static void require_in_bounds(Generator *generator, const Op *op, WasmLabel slow) {
    Wasm *wasm = &generator->wasm;
    push_local(generator, LOCAL_HOST);
    wasm_with_i32(wasm, I32_AND, BOUNDS_CACHE_SIZE - 1);
    wasm_with_i32(wasm, I32_MUL, sizeof(KnownBounds));
    push_local(generator, LOCAL_TRACKER);
    wasm_byte(wasm, I32_ADD);
    wasm_indexed(wasm, W_LOCAL_SET, LOCAL_POINTER);
    push_known_field(generator, I32_LOAD, offsetof(KnownBounds, code));
    push_local(generator, LOCAL_HOST);
    wasm_byte(wasm, I32_NE);
    wasm_branch(wasm, W_BR_IF, slow);
    push_local(generator, LOCAL_ADDRESS);
    push_known_field(generator, I64_LOAD, offsetof(KnownBounds, bounds.start));
    wasm_byte(wasm, I64_SUB);
    wasm_indexed(wasm, W_LOCAL_TEE, LOCAL_SCRATCH);
    // The last byte decides, unless the first lies below the object.
    push_local(generator, LOCAL_SCRATCH);
    wasm_with_i64(wasm, I64_ADD, op->size - 1);
    push_local(generator, LOCAL_SCRATCH);
    wasm_with_i64(wasm, I64_LT_S, 0);
    wasm_byte(wasm, W_SELECT);
    push_known_field(generator, I64_LOAD, offsetof(KnownBounds, bounds.size));
    wasm_byte(wasm, I64_GE_U);
    wasm_branch(wasm, W_BR_IF, slow);
}

static void require_sound_pointer(Generator *generator, const Op *op, WasmLabel slow) {
    if (op->left == SLOT_ZERO && op->right == SLOT_ZERO)
        return;
    require_inputs_zero(generator, unset_offset, op, 8, slow);
    push_code(generator, op, I64_ADD, op->detail & ADDRESS_SCALE);
    wasm_byte(&generator->wasm, I32_WRAP_I64);
    wasm_indexed(&generator->wasm, W_LOCAL_TEE, LOCAL_HOST);
    wasm_open(&generator->wasm, W_IF, WASM_NOTHING);
    require_in_bounds(generator, op, slow);
    wasm_close(&generator->wasm);
}

// Aligned accesses have whole codes or lie within one.
static void require_aligned(Generator *generator, unsigned size, WasmLabel slow) {
    if (size == 1)
        return;
    push_local(generator, LOCAL_ADDRESS);
    wasm_with_i64(&generator->wasm, I64_AND, size == 2 ? 1 : 3);
    branch_unless_zero(generator, slow);
}

static void push_shadow_miss(Generator *generator, size_t tlb) {
    push_tlb_miss(generator, LOCAL_TRACKER, tlb, SHADOW_TLB_SIZE, 1);
}

static void locate_shadow(Generator *generator, size_t tlb) {
    push_host_address(generator, tlb);
    wasm_indexed(&generator->wasm, W_LOCAL_SET, LOCAL_HOST);
}

static void push_memory_shadow(Generator *generator, unsigned size, size_t offset) {
    push_local(generator, LOCAL_HOST);
    wasm_access(&generator->wasm, load_of(size), offset);
}

static void track_load(Generator *generator, const Op *op, WasmLabel slow) {
    Wasm *wasm = &generator->wasm;
    push_shadow_miss(generator, offsetof(Tracker, read_tlb));
    wasm_branch(wasm, W_BR_IF, slow);
    locate_shadow(generator, offsetof(Tracker, read_tlb));
    for (unsigned i = 0; 8 * i < op->size; i++) {
        push_memory_shadow(generator, op->size, 8 * i);
        branch_unless_zero(generator, slow);
    }
    if (op->kind == OP_POP && op->left != SLOT_RSP)
        copy_shadows(generator, SLOT_RSP, op->left, 8);
    for (unsigned i = 0; 8 * i < op->size; i++) {
        set_field(generator, unset_offset(op->target + i), 0);
        push_local(generator, LOCAL_CPU);
        if (op->size >= 4)
            push_memory_shadow(generator, op->size, SHADOW_ORIGINS + 8 * i);
        else
            wasm_i64(wasm, 0);
        wasm_access(wasm, I64_STORE, codes_offset(op->target + i));
    }
}

// A page that has no shadow frame needs none for a value that is set and has no origin.
static void track_clean_store(Generator *generator, const Op *op, Slot value, WasmLabel slow) {
    for (unsigned i = 0; 8 * i < op->size; i++) {
        require_zero(generator, unset_offset, value + i, op->size, slow);
        if (op->size >= 4)
            require_zero(generator, codes_offset, value + i, op->size, slow);
    }
    push_shadow_miss(generator, offsetof(Tracker, read_tlb));
    wasm_branch(&generator->wasm, W_BR_IF, slow);
    push_host_address(generator, offsetof(Tracker, read_tlb));
    wasm_with_i32(&generator->wasm, I32_SUB, (uintptr_t)SHADOW_CLEAN_FRAME);
    wasm_with_i32(&generator->wasm, I32_SHR_U, PAGE_BITS);
    wasm_branch(&generator->wasm, W_BR_IF, slow);
}

static void store_shadows(Generator *generator, const Op *op, Slot value) {
    Wasm *wasm = &generator->wasm;
    locate_shadow(generator, offsetof(Tracker, write_tlb));
    for (unsigned i = 0; 8 * i < op->size; i++) {
        push_local(generator, LOCAL_HOST);
        push_shadow(generator, unset_offset, value + i, 8);
        wasm_access(wasm, store_of(op->size), 8 * i);
        push_local(generator, LOCAL_HOST);
        if (op->size < 4)
            wasm_with_i32(wasm, I32_AND, -4);
        push_shadow(generator, codes_offset, op->size < 4 ? SLOT_ZERO : value + i, 8);
        wasm_access(wasm, store_of(op->size < 4 ? 4 : op->size), SHADOW_ORIGINS + 8 * i);
    }
}

static void track_store(Generator *generator, const Op *op, WasmLabel slow) {
    Slot value = op->kind == OP_PUSH ? op->left : op->target;
    push_shadow_miss(generator, offsetof(Tracker, write_tlb));
    wasm_open(&generator->wasm, W_IF, WASM_NOTHING);
    track_clean_store(generator, op, value, slow);
    wasm_byte(&generator->wasm, W_ELSE);
    store_shadows(generator, op, value);
    wasm_close(&generator->wasm);
}

static void track_access(Generator *generator, const Op *op, WasmLabel slow) {
    locate_access(generator, op);
    push_access_miss(generator, op);
    wasm_branch(&generator->wasm, W_BR_IF, slow);
    note_access_hit(generator, op);
    require_aligned(generator, op->size, slow);
    if (op->kind == OP_LOAD || op->kind == OP_STORE)
        require_sound_pointer(generator, op, slow);
    (op->kind == OP_LOAD || op->kind == OP_POP ? track_load : track_store)(generator, op, slow);
}

static void require_condition_set(Generator *generator, Condition condition, WasmLabel slow) {
    push_field(generator, I32_LOAD, unset_offset(UNSET_FLAGS));
    wasm_with_i32(&generator->wasm, I32_AND, flags_read_by(condition));
    wasm_branch(&generator->wasm, W_BR_IF, slow);
}

static void track_common_case(Generator *generator, const Op *op, WasmLabel slow) {
    switch (op->kind) {
    case OP_SIGN_EXTEND:
        require_zero(generator, unset_offset, op->left, op->detail, slow);
        give_set_result(generator, op, W_DROP, 0);
        break;
    case OP_ADDRESS:
        require_inputs_zero(generator, unset_offset, op, op->size, slow);
        give_set_result(generator, op, I64_ADD, op->detail & ADDRESS_SCALE);
        break;
    case OP_SET_IF:
        require_condition_set(generator, op->detail, slow);
        give_set_result(generator, op, W_DROP, 0);
        break;
    case OP_LOAD ... OP_POP: track_access(generator, op, slow); break;
    case OP_BRANCH: require_condition_set(generator, op->detail, slow); // fall through
    case OP_JUMP_INDIRECT: require_zero(generator, unset_offset, op->left, 8, slow); break;
    default: track_arithmetic(generator, op, slow);
    }
}

static bool has_common_case(const Op *op) {
    switch (op->kind) {
    case OP_SIGN_EXTEND ... OP_OR:
    case OP_AND:
    case OP_XOR:
    case OP_MULTIPLY:
    case OP_SET_IF:
    case OP_BRANCH:
    case OP_JUMP_INDIRECT: return true;
    case OP_SUBTRACT: return !op_allocates_stack(op);
    case OP_SHIFT_LEFT ... OP_SHIFT_SIGNED: return op->right == SLOT_ZERO && op->constant;
    default: return false;
    }
}

static void track_either_way(Generator *generator, const Op *op) {
    Wasm *wasm = &generator->wasm;
    WasmLabel done = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    WasmLabel slow = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    track_common_case(generator, op, slow);
    wasm_branch(wasm, W_BR, done);
    wasm_close(wasm);
    bool located = generator->located;
    generate_call(generator, IMPORT_FOLLOW, op, EXIT_BEFORE_OP);
    generator->located = located;
    if (op->kind >= OP_LOAD && op->kind <= OP_POP)
        reach_memory(generator, op);
    wasm_close(wasm);
}

static void track_insert(Generator *generator, const Op *op) {
    push_local(generator, LOCAL_CPU);
    push_insertion(generator, unset_offset(op->target), unset_offset(op->left), op->detail,
                   op->size);
    wasm_access(&generator->wasm, I64_STORE, unset_offset(op->target));
    push_local(generator, LOCAL_CPU);
    push_insertion(generator, codes_offset(op->target),
                   codes_offset(op->size == 4 ? op->left : SLOT_ZERO), op->detail & 32, 4);
    wasm_access(&generator->wasm, I64_STORE, codes_offset(op->target));
}

void generate_tracking(Generator *generator, const Op *op) {
    if (op->kind == OP_CONSTANT || (op->kind == OP_MOVE && !op->detail))
        copy_shadows(generator, op->target, op->left, op->size);
    else if (op->kind == OP_INSERT)
        track_insert(generator, op);
    else if (op->kind == OP_ORIGIN)
        generate_call(generator, IMPORT_ORIGIN, op, EXIT_BEFORE_OP);
    else if (has_common_case(op))
        track_either_way(generator, op);
    else if (op->kind != OP_JUMP && op->kind != OP_HOOK)
        generate_call(generator, IMPORT_FOLLOW, op, EXIT_BEFORE_OP);
}
