// The interpreter's place in a frame, and the operand stack. All of it is inlined into one loop, so
// that a cursor lives in registers.
#ifndef MEMWALK_JVM_CURSOR_H
#define MEMWALK_JVM_CURSOR_H

#include "emulator/jvm/classfile/reader.h"
#include "emulator/jvm/runtime/frames.h"

#define HOT static inline __attribute__((always_inline))

typedef struct {
    Vm *vm;
    Thread *thread;
    Frame *frame;
    const uint8_t *ip;
    Slot *top, *locals;
    Constant *constants;
} Cursor;

HOT void load_frame(Cursor *c, Frame *frame) {
    c->frame = frame;
    c->ip = frame->method->code + frame->pc;
    c->locals = c->thread->slots.items + frame->locals;
    c->top = c->thread->slots.items + frame->top;
    c->constants = frame->method->owner->constants;
}

HOT void save_frame(const Cursor *c) {
    c->frame->pc = (uint32_t)(c->ip - c->frame->method->code);
    c->frame->top = (uint32_t)(c->top - c->thread->slots.items);
}

HOT bool advance(Cursor *c, int32_t length) {
    c->ip += length;
    return true;
}

HOT Constant *operand_constant(const Cursor *c) {
    return &c->constants[big_endian_16(c->ip + 1)];
}

HOT uint32_t pop_int(Cursor *c) {
    return (--c->top)->bits;
}

HOT int32_t pop_signed(Cursor *c) {
    return (int32_t)pop_int(c);
}

HOT uint64_t pop_long(Cursor *c) {
    return slots_wide(c->top -= 2);
}

HOT float pop_float(Cursor *c) {
    return (FloatBits){.bits = pop_int(c)}.real;
}

HOT double pop_double(Cursor *c) {
    return (DoubleBits){.bits = pop_long(c)}.real;
}

// Each of these pushes its result and ends a one-byte instruction.
HOT bool push_int(Cursor *c, uint32_t value) {
    *c->top++ = slot_of(TAG_INT, value);
    return advance(c, 1);
}

HOT bool push_long(Cursor *c, uint64_t value) {
    c->top = slots_put_wide(c->top, TAG_LONG, value);
    return advance(c, 1);
}

HOT bool push_float(Cursor *c, float value) {
    *c->top++ = slot_of(TAG_FLOAT, (FloatBits){.real = value}.bits);
    return advance(c, 1);
}

HOT bool push_double(Cursor *c, double value) {
    c->top = slots_put_wide(c->top, TAG_DOUBLE, (DoubleBits){.real = value}.bits);
    return advance(c, 1);
}

#endif
