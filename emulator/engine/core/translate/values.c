// Generates the reading and writing of slots, and the way to guest memory.
#include "emulator/engine/core/translate/generator.h"

void push_local(Generator *generator, Local local) {
    wasm_indexed(&generator->wasm, W_LOCAL_GET, local);
}

void push_field(Generator *generator, WasmOpcode load, size_t offset) {
    push_local(generator, LOCAL_CPU);
    wasm_access(&generator->wasm, load, offset);
}

void push_slot(Generator *generator, Slot slot) {
    if (slot == SLOT_ZERO)
        wasm_i64(&generator->wasm, 0);
    else if (slot == generator->result)
        push_local(generator, LOCAL_RESULT);
    else
        push_field(generator, I64_LOAD, slot_offset(slot));
}

void push_sum(Generator *generator, Slot slot, uint64_t constant) {
    if (slot == SLOT_ZERO) {
        wasm_i64(&generator->wasm, constant);
        return;
    }
    push_slot(generator, slot);
    if (constant)
        wasm_with_i64(&generator->wasm, I64_ADD, constant);
}

void push_address(Generator *generator, const Op *op) {
    push_sum(generator, op->left, op->constant);
    if (op->right == SLOT_ZERO)
        return;
    push_slot(generator, op->right);
    shift_by(generator, I64_SHL, op->detail & ADDRESS_SCALE);
    wasm_byte(&generator->wasm, I64_ADD);
}

void keep_low_bytes(Generator *generator, unsigned size) {
    if (size == 4) {
        wasm_byte(&generator->wasm, I32_WRAP_I64);
        wasm_byte(&generator->wasm, I64_EXTEND_I32_U);
    } else if (size < 4) {
        wasm_with_i64(&generator->wasm, I64_AND, size_mask(size));
    }
}

void extend_sign(Generator *generator, unsigned size) {
    if (size < 8)
        wasm_byte(&generator->wasm, I64_EXTEND8_S + __builtin_ctz(size));
}

void shift_by(Generator *generator, WasmOpcode shift, unsigned count) {
    if (count)
        wasm_with_i64(&generator->wasm, shift, count);
}

void push_insertion(Generator *generator, size_t into, size_t value, unsigned shift,
                    unsigned size) {
    push_field(generator, I64_LOAD, into);
    wasm_with_i64(&generator->wasm, I64_AND, ~(size_mask(size) << shift));
    push_field(generator, load_of(size), value);
    shift_by(generator, I64_SHL, shift);
    wasm_byte(&generator->wasm, I64_OR);
}

void finish_slot(Generator *generator, Slot slot) {
    wasm_indexed(&generator->wasm, W_LOCAL_TEE, LOCAL_RESULT);
    wasm_access(&generator->wasm, I64_STORE, slot_offset(slot));
    generator->result = slot;
}

void set_field(Generator *generator, size_t offset, uint64_t value) {
    push_local(generator, LOCAL_CPU);
    wasm_i64(&generator->wasm, value);
    wasm_access(&generator->wasm, I64_STORE, offset);
}

void locate_access(Generator *generator, const Op *op) {
    if (op->kind == OP_PUSH)
        push_sum(generator, SLOT_RSP, -(uint64_t)op->size);
    else if (op->kind == OP_POP)
        push_slot(generator, op->left);
    else
        push_address(generator, op);
    keep_low_bytes(generator, cpu_word_size(generator->cpu));
    wasm_indexed(&generator->wasm, W_LOCAL_SET, LOCAL_ADDRESS);
}

static size_t access_tlb(const Op *op) {
    return op_needs_write(op) ? offsetof(Cpu, write_tlb) : offsetof(Cpu, read_tlb);
}

void push_access_miss(Generator *generator, const Op *op, unsigned alignment) {
    Wasm *wasm = &generator->wasm;
    if (op->detail & ADDRESS_ALIGNED)
        alignment = 16;
    push_local(generator, LOCAL_ADDRESS);
    wasm_byte(wasm, I32_WRAP_I64);
    wasm_with_i32(wasm, I32_SHR_U, PAGE_BITS - __builtin_ctz(sizeof(TlbEntry)));
    wasm_with_i32(wasm, I32_AND, (TLB_SIZE - 1) * sizeof(TlbEntry));
    push_local(generator, LOCAL_CPU);
    wasm_byte(wasm, I32_ADD);
    wasm_indexed(wasm, W_LOCAL_TEE, LOCAL_POINTER);
    wasm_access(wasm, I64_LOAD, access_tlb(op) + offsetof(TlbEntry, last_byte));
    // The low bits come out as those of a page's last byte only if they were 0.
    push_local(generator, LOCAL_ADDRESS);
    if (op->size > alignment)
        wasm_with_i64(wasm, I64_ADD, op->size - alignment);
    wasm_with_i64(wasm, I64_OR, PAGE_OFFSET_MASK & -alignment);
    if (alignment > 1)
        wasm_with_i64(wasm, I64_XOR, alignment - 1);
    wasm_byte(wasm, I64_NE);
}

void push_entry_field(Generator *generator, const Op *op, size_t offset) {
    push_local(generator, LOCAL_POINTER);
    wasm_access(&generator->wasm, I32_LOAD, access_tlb(op) + offset);
}

void set_host_address(Generator *generator, Local local) {
    push_local(generator, LOCAL_ADDRESS);
    wasm_byte(&generator->wasm, I32_WRAP_I64);
    wasm_byte(&generator->wasm, I32_ADD);
    wasm_indexed(&generator->wasm, W_LOCAL_SET, local);
}

void note_access_hit(Generator *generator, const Op *op) {
    push_entry_field(generator, op, offsetof(TlbEntry, host_offset));
    set_host_address(generator, LOCAL_REACHED);
}

WasmOpcode load_of(unsigned size) {
    return size == 1 ? I64_LOAD8_U : size == 2 ? I64_LOAD16_U : size == 4 ? I64_LOAD32_U : I64_LOAD;
}

WasmOpcode store_of(unsigned size) {
    return size == 1 ? I64_STORE8 : size == 2 ? I64_STORE16 : size == 4 ? I64_STORE32 : I64_STORE;
}
