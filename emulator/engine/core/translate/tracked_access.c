// Generates the tracker's work for a load, store, push or pop. The common case is aligned, in the
// TLB and in bounds. It is checked before anything changes, and the rest go to follow_op.
#include "emulator/engine/core/tracker/follow.h"
#include "emulator/engine/core/translate/shadows.h"

// With an i64 on the stack.
static void branch_unless_zero(Generator *generator, WasmLabel label) {
    wasm_with_i64(&generator->wasm, I64_NE, 0);
    wasm_branch(&generator->wasm, W_BR_IF, label);
}

static void push_known_field(Generator *generator, WasmOpcode load, size_t offset) {
    push_local(generator, LOCAL_POINTER);
    wasm_access(&generator->wasm, load, offsetof(Tracker, known) + offset);
}

// With the address's code, which is not 0, in LOCAL_CODE.
static void require_in_bounds(Generator *generator, const Op *op, WasmLabel slow) {
    Wasm *wasm = &generator->wasm;
    push_local(generator, LOCAL_CODE);
    wasm_with_i32(wasm, I32_AND, BOUNDS_CACHE_SIZE - 1);
    wasm_with_i32(wasm, I32_MUL, sizeof(KnownBounds));
    push_field(generator, I32_LOAD, offsetof(Cpu, tracker));
    wasm_byte(wasm, I32_ADD);
    wasm_indexed(wasm, W_LOCAL_SET, LOCAL_POINTER);
    push_known_field(generator, I32_LOAD, offsetof(KnownBounds, code));
    push_local(generator, LOCAL_CODE);
    wasm_byte(wasm, I32_NE);
    wasm_branch(wasm, W_BR_IF, slow);
    push_local(generator, LOCAL_ADDRESS);
    push_known_field(generator, I64_LOAD, offsetof(KnownBounds, bounds.start));
    wasm_byte(wasm, I64_SUB);
    if (op->size > 1) { // The last byte decides, unless the first lies below the object.
        wasm_indexed(wasm, W_LOCAL_TEE, LOCAL_SCRATCH);
        push_local(generator, LOCAL_SCRATCH);
        wasm_with_i64(wasm, I64_ADD, op->size - 1);
        push_local(generator, LOCAL_SCRATCH);
        wasm_with_i64(wasm, I64_LT_S, 0);
        wasm_byte(wasm, W_SELECT);
    }
    push_known_field(generator, I64_LOAD, offsetof(KnownBounds, bounds.size));
    wasm_byte(wasm, I64_GE_U);
    wasm_branch(wasm, W_BR_IF, slow);
}

static void check_origin(Generator *generator, const Op *op, WasmLabel slow) {
    if (op->left == SLOT_ZERO && op->right == SLOT_ZERO)
        return;
    push_inputs_code(generator, op, I64_ADD, op->detail & ADDRESS_SCALE);
    wasm_byte(&generator->wasm, I32_WRAP_I64);
    wasm_indexed(&generator->wasm, W_LOCAL_TEE, LOCAL_CODE);
    wasm_open(&generator->wasm, W_IF, WASM_NOTHING);
    require_in_bounds(generator, op, slow);
    wasm_close(&generator->wasm);
}

static void push_memory_shadow(Generator *generator, unsigned size, size_t offset) {
    push_local(generator, LOCAL_SHADOW);
    wasm_access(&generator->wasm, load_of(size), offset);
}

static void branch_if_no_frame(Generator *generator, WasmLabel label) {
    push_local(generator, LOCAL_SHADOW);
    wasm_with_i32(&generator->wasm, I32_EQ, NO_SHADOW_FRAME);
    wasm_branch(&generator->wasm, W_BR_IF, label);
}

// A load that will be written back goes through the entry for writing.
static void substitute_clean_frame(Generator *generator) {
    Wasm *wasm = &generator->wasm;
    wasm_i32(wasm, (uintptr_t)SHADOW_CLEAN_FRAME);
    push_local(generator, LOCAL_ADDRESS);
    wasm_byte(wasm, I32_WRAP_I64);
    wasm_byte(wasm, I32_SUB);
    push_local(generator, LOCAL_SHADOW);
    push_local(generator, LOCAL_SHADOW);
    wasm_with_i32(wasm, I32_EQ, NO_SHADOW_FRAME);
    wasm_byte(wasm, W_SELECT);
}

static void load_shadows(Generator *generator, const Op *op, WasmLabel slow) {
    Wasm *wasm = &generator->wasm;
    for (unsigned i = 0; 8 * i < op->size; i++) {
        push_memory_shadow(generator, op->size, 8 * i);
        branch_unless_zero(generator, slow);
    }
    if (op->kind == OP_POP && op->left != SLOT_RSP)
        copy_shadows(generator, SLOT_RSP, op->left, 8);
    for (unsigned i = 0; 8 * i < op->size; i++) {
        if (!is_known_set(generator, op->target + i, 8))
            set_field(generator, unset_offset(op->target + i), 0);
        push_local(generator, LOCAL_CPU);
        if (op->size >= 4)
            push_memory_shadow(generator, op->size, SHADOW_ORIGINS + 8 * i);
        else
            wasm_i64(wasm, 0);
        wasm_access(wasm, I64_STORE, codes_offset(op->target + i));
        generator->set_bytes[op->target + i] = 0; // follow_op may load unset bits.
    }
}

static void track_load(Generator *generator, const Op *op, WasmLabel slow) {
    if (op_needs_write(op))
        substitute_clean_frame(generator);
    else
        push_local(generator, LOCAL_SHADOW);
    set_host_address(generator, LOCAL_SHADOW);
    load_shadows(generator, op, slow);
}

static void store_shadows(Generator *generator, const Op *op, Slot value) {
    Wasm *wasm = &generator->wasm;
    for (unsigned i = 0; 8 * i < op->size; i++) {
        push_local(generator, LOCAL_SHADOW);
        push_unset(generator, value + i, op->size < 8 ? op->size : 8);
        wasm_access(wasm, store_of(op->size), 8 * i);
        push_local(generator, LOCAL_SHADOW);
        if (op->size < 4)
            wasm_with_i32(wasm, I32_AND, -4);
        push_codes(generator, op->size < 4 ? SLOT_ZERO : value + i, 8);
        wasm_access(wasm, store_of(op->size < 4 ? 4 : op->size), SHADOW_ORIGINS + 8 * i);
    }
}

// A page that has no shadow frame needs none for a value that is set and has no origin.
static void require_clean_value(Generator *generator, const Op *op, Slot value, WasmLabel slow) {
    for (unsigned i = 0; 8 * i < op->size; i++) {
        push_unset(generator, value + i, op->size < 8 ? op->size : 8);
        push_codes(generator, op->size < 4 ? SLOT_ZERO : value + i, op->size);
        wasm_byte(&generator->wasm, I64_OR);
        branch_unless_zero(generator, slow);
    }
}

static void track_store(Generator *generator, const Op *op, WasmLabel slow, WasmLabel done) {
    Wasm *wasm = &generator->wasm;
    Slot value = op->kind == OP_PUSH ? op->left : op->target;
    WasmLabel no_frame = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    branch_if_no_frame(generator, no_frame);
    push_local(generator, LOCAL_SHADOW);
    set_host_address(generator, LOCAL_SHADOW);
    store_shadows(generator, op, value);
    wasm_branch(wasm, W_BR, done);
    wasm_close(wasm);
    require_clean_value(generator, op, value, slow);
}

static void try_frame_window(Generator *generator, const Op *op, WasmLabel slow, WasmLabel done) {
    uint32_t depth = frame_window_depth(generator, op);
    if (!depth)
        return;
    WasmLabel missed = wasm_open(&generator->wasm, W_BLOCK, WASM_NOTHING);
    frame_window_reach(generator, depth, missed);
    if (op->kind == OP_LOAD)
        load_shadows(generator, op, slow);
    else
        store_shadows(generator, op, op->target);
    wasm_branch(&generator->wasm, W_BR, done);
    wasm_close(&generator->wasm);
}

void track_access(Generator *generator, const Op *op) {
    Wasm *wasm = &generator->wasm;
    bool has_pointer = op->kind == OP_LOAD || op->kind == OP_STORE;
    if (has_pointer)
        require_inputs_set(generator, op, 8);
    WasmLabel done = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    WasmLabel slow = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    try_frame_window(generator, op, slow, done);
    locate_access(generator, op);
    // An aligned access has whole codes, or lies within one.
    push_access_miss(generator, op, op->size < 4 ? op->size : 4);
    wasm_branch(wasm, W_BR_IF, slow);
    note_access_hit(generator, op);
    push_entry_field(generator, op, offsetof(TlbEntry, shadow_offset));
    wasm_indexed(wasm, W_LOCAL_SET, LOCAL_SHADOW);
    if (has_pointer)
        check_origin(generator, op, slow);
    if (op->kind == OP_LOAD || op->kind == OP_POP)
        track_load(generator, op, slow);
    else
        track_store(generator, op, slow, done);
    wasm_branch(wasm, W_BR, done);
    wasm_close(wasm);
    generate_rare_call(generator, IMPORT_FOLLOW, op, EXIT_BEFORE_OP);
    reach_memory(generator, op);
    wasm_close(wasm);
}
