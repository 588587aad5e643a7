// Unoptimised code mostly reaches its variables, just below rbp. Loops look that place up once,
// and so spare each such access its TLB lookup and the check of its pointer.
#include "emulator/engine/core/code_cache.h"
#include "emulator/engine/core/memory/mmu.h"
#include "emulator/engine/core/tracker/follow.h"
#include "emulator/engine/core/translate/shadows.h"

// Room for no access, but not to be looked up again until rbp changes.
enum { NO_USE = 1, SMALLEST_DEPTH = NO_USE + 1 };

void frame_window_open(Cpu *cpu, const Op *op) {
    (void)op;
    GuestAddress base = cpu->slots[SLOT_RBP] & cpu->address_mask, last = base - 1;
    const TlbEntry *entry = &cpu->write_tlb[tlb_index(last)];
    if (base % 4 || shadows_of(cpu)->unset[SLOT_RBP] || shadows_of(cpu)->origins[SLOT_RBP])
        cpu->frame_window.room = NO_USE;
    else if (tlb_covers(entry, last, 1) && entry->shadow_offset != NO_SHADOW_FRAME)
        cpu->frame_window =
            (FrameWindow){(last & PAGE_OFFSET_MASK) + 1, (uintptr_t)tlb_host(entry, last) + 1,
                          entry->shadow_offset + (uintptr_t)base};
}

uint32_t frame_window_depth(const Generator *generator, const Op *op) {
    uint64_t depth = -op->constant & size_mask(cpu_word_size(generator->cpu));
    bool is_below_rbp = (op->kind == OP_LOAD || op->kind == OP_STORE) && op->left == SLOT_RBP &&
                        op->right == SLOT_ZERO && !(op->detail & ADDRESS_ALIGNED);
    bool fits = depth >= op->size && depth >= SMALLEST_DEPTH && depth <= GUEST_PAGE_SIZE;
    return is_below_rbp && fits && depth % (op->size < 4 ? op->size : 4) == 0 ? depth : 0;
}

void frame_window_close(Generator *generator) {
    push_local(generator, LOCAL_CPU);
    wasm_i32(&generator->wasm, 0);
    wasm_access(&generator->wasm, I32_STORE, offsetof(Cpu, frame_window.room));
}

static bool jumps_to(const Block *block, GuestAddress address) {
    OpKind ending = block_last_op(block)->kind;
    return (ending == OP_JUMP || ending == OP_BRANCH) && !block_ends_with_call(block) &&
           block_successor(block, true) == address;
}

static bool heads_loop_that_uses_window(const Generator *generator) {
    const Translation *translation = generator->translation;
    // Tests translate single blocks, which would otherwise never use the window.
    bool is_forced = generator->cpu->cache->translator.forced, is_used = false;
    for (unsigned i = generator->index; i < translation->block_count; i++) {
        const Block *block = translation->blocks[i];
        for (const Op *op = block->ops; op <= block_last_op(block); op++)
            is_used |= frame_window_depth(generator, op) != 0;
        if (is_used && (is_forced || jumps_to(block, generator->block->address)))
            return true;
    }
    return false;
}

void frame_window_begin_block(Generator *generator) {
    Wasm *wasm = &generator->wasm;
    if (!heads_loop_that_uses_window(generator))
        return;
    push_field(generator, I32_LOAD, offsetof(Cpu, frame_window.room));
    wasm_byte(wasm, I32_EQZ);
    wasm_open(wasm, W_IF, WASM_NOTHING);
    push_local(generator, LOCAL_CPU);
    wasm_i32(wasm, 0);
    wasm_indexed(wasm, W_CALL, IMPORT_OPEN_WINDOW);
    wasm_close(wasm);
}

static void set_place(Generator *generator, Local local, size_t field, uint32_t depth) {
    push_field(generator, I32_LOAD, field);
    wasm_with_i32(&generator->wasm, I32_SUB, depth);
    wasm_indexed(&generator->wasm, W_LOCAL_SET, local);
}

void frame_window_reach(Generator *generator, uint32_t depth, WasmLabel missed) {
    push_field(generator, I32_LOAD, offsetof(Cpu, frame_window.room));
    wasm_with_i32(&generator->wasm, I32_LT_U, depth);
    wasm_branch(&generator->wasm, W_BR_IF, missed);
    set_place(generator, LOCAL_REACHED, offsetof(Cpu, frame_window.bytes), depth);
    set_place(generator, LOCAL_SHADOW, offsetof(Cpu, frame_window.shadows), depth);
}
