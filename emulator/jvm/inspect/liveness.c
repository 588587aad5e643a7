// Whether a method may still read what one of its slots holds.
#include "emulator/jvm/classfile/bytecode.h"
#include "emulator/jvm/inspect/inspect.h"

// More than nearly any method that people write. Past it the slot is taken to be in use.
enum { MAX_VISITS = 2000 };

// Handlers are not followed: the slots that only they read hold a lock or an exception.
bool slot_is_read_again(const Frame *frame, uint32_t slot) {
    const Method *method = frame->method;
    bool *seen = memory_zeroed(method->code_length, sizeof *seen), is_read = false;
    VECTOR(uint32_t) pending = {0};
    VECTOR_PUSH(&pending, frame->pc);
    for (uint32_t visits = 0; pending.count && !is_read; visits++) {
        uint32_t pc = pending.items[--pending.count];
        if (pc >= method->code_length || seen[pc])
            continue;
        seen[pc] = true;
        Bytecode bytecode = bytecode_decode(method, pc);
        is_read = visits >= MAX_VISITS || (bytecode.opcode == OP_ALOAD && bytecode.index == slot);
        if (opcode_within(bytecode.opcode, OP_ISTORE, OP_ASTORE) && bytecode.index == slot)
            continue;
        for (uint32_t i = 0; i < bytecode.target_count; i++)
            VECTOR_PUSH(&pending, (uint32_t)bytecode_target(method, &bytecode, i));
        if (bytecode_falls_through(bytecode.opcode))
            VECTOR_PUSH(&pending, pc + bytecode.length);
    }
    VECTOR_FREE(&pending);
    free(seen);
    return is_read;
}
