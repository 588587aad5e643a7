// Generates OP_HOOK. It mirrors call_hook_handler, but calls a shortcut directly: a debugger has a
// hook every few instructions, and each call on the way costs as much as several of those.
#include "emulator/engine/core/translate/generator.h"

static void require_field(Generator *generator, size_t offset, uint32_t value, WasmLabel slow) {
    push_field(generator, I32_LOAD, offset);
    wasm_with_i32(&generator->wasm, I32_NE, value);
    wasm_branch(&generator->wasm, W_BR_IF, slow);
}

static void store_count(Generator *generator, size_t offset) {
    push_local(generator, LOCAL_CPU);
    push_local(generator, LOCAL_SCRATCH);
    wasm_access(&generator->wasm, I64_STORE, offset);
}

static void call_handler(Generator *generator, const Op *op, Import import) {
    push_local(generator, LOCAL_CPU);
    wasm_i32(&generator->wasm, op->constant);
    wasm_indexed(&generator->wasm, W_CALL, import);
    exit_if_interrupted(generator, op, EXIT_AFTER_OP);
}

static void try_shortcut(Generator *generator, const Op *op, WasmLabel done) {
    Wasm *wasm = &generator->wasm;
    WasmLabel slow = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    require_field(generator, offsetof(Cpu, engine.shortcut.tags), op->constant, slow);
    require_field(generator, offsetof(Cpu, engine.shortcut.pass),
                  (uintptr_t)generator->cpu->engine.shortcut.pass, slow);
    if (op->instruction == 0) { // An interrupted block is entered again at this instruction.
        push_field(generator, I64_LOAD, offsetof(Cpu, hook_called_at));
        push_local(generator, LOCAL_SCRATCH);
        wasm_byte(wasm, I64_EQ);
        wasm_branch(wasm, W_BR_IF, done);
    }
    push_field(generator, I32_LOAD, offsetof(Cpu, engine.shortcut.context));
    wasm_i64(wasm, block_instruction_address(generator->block, op->instruction));
    push_local(generator, LOCAL_SCRATCH);
    wasm_indexed(wasm, W_CALL, IMPORT_SHORTCUT);
    wasm_open(wasm, W_IF, WASM_NOTHING);
    store_count(generator, offsetof(Cpu, hook_called_at));
    wasm_byte(wasm, W_ELSE);
    call_handler(generator, op, IMPORT_FULL_HOOK);
    wasm_close(wasm);
    wasm_branch(wasm, W_BR, done);
    wasm_close(wasm);
}

void generate_hook(Generator *generator, const Op *op) {
    Wasm *wasm = &generator->wasm;
    push_field(generator, I64_LOAD, offsetof(Cpu, count_when_empty));
    push_local(generator, LOCAL_FUEL);
    wasm_with_i32(wasm, I32_SUB, op->instruction);
    wasm_byte(wasm, I64_EXTEND_I32_U);
    wasm_byte(wasm, I64_SUB);
    wasm_indexed(wasm, W_LOCAL_SET, LOCAL_SCRATCH);
    set_field(generator, slot_offset(SLOT_RIP),
              block_instruction_address(generator->block, op->instruction));
    store_count(generator, offsetof(Cpu, engine.instruction_count));
    WasmLabel done = wasm_open(wasm, W_BLOCK, WASM_NOTHING);
    if (generator->cpu->engine.shortcut.pass)
        try_shortcut(generator, op, done);
    call_handler(generator, op, IMPORT_HOOK);
    wasm_close(wasm);
}
