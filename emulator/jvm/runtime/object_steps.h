// The interpreter's instructions that use arrays, fields, calls and the constant pool. Each returns
// false to decline.
#ifndef MEMWALK_JVM_OBJECT_STEPS_H
#define MEMWALK_JVM_OBJECT_STEPS_H

#include "emulator/jvm/linker/loader.h"
#include "emulator/jvm/runtime/cursor.h"
#include "emulator/jvm/runtime/writes.h"

// The element's address, or 0. `operands` are the array and the index.
HOT Ref element(const Cursor *c, const Slot *operands, char type, uint32_t size) {
    Ref array = operands[0].bits;
    if (!array)
        return 0;
    char actual = object_class(c->vm, array)->element;
    bool fits = actual == type || (type == 'B' && actual == 'Z');
    return fits && operands[1].bits < array_length(c->vm, array)
               ? array_at(array, operands[1].bits, size)
               : 0;
}

HOT bool load_element(Cursor *c, char type, uint32_t size) {
    Ref at = element(c, c->top - 2, type, size);
    if (!at)
        return false;
    c->top = slots_put(c->top - 2, type, load_typed(c->vm, at, type));
    return advance(c, 1);
}

HOT bool is_instance(const Cursor *c, Ref object, const Class *class) {
    const Class *actual = object_class(c->vm, object);
    return class_extends(actual, class) || class_is_assignable(actual, class);
}

HOT bool store_element(Cursor *c, char type, uint32_t size) {
    Slot *operands = c->top - 2 - descriptor_slots(type);
    Ref at = element(c, operands, type, size), array = operands->bits;
    uint64_t value = slots_get(operands + 2, type);
    if (!at || (type == 'L' && value &&
                !is_instance(c, (Ref)value, object_class(c->vm, array)->component)))
        return false;
    store_typed(c->vm, array, at, type, value);
    writes_note(c->vm, array, at, size);
    c->top = operands;
    return advance(c, 1);
}

// The object that holds the field, or 0. `receiver` is NULL for a static one.
HOT Ref holder(const Cursor *c, const Field *field, const Slot *receiver) {
    if (!(field->flags & ACC_STATIC) == !receiver)
        return 0;
    if (!receiver)
        return class_is_ready(c->vm, field->owner) ? vm_class_state(c->vm, field->owner)->statics
                                                   : 0;
    Ref object = receiver->bits;
    return object && class_extends(object_class(c->vm, object), field->owner) ? object : 0;
}

HOT bool get_field(Cursor *c, bool instance) {
    const Field *field = operand_constant(c)->field;
    Slot *first = c->top - instance;
    Ref object = field ? holder(c, field, instance ? first : NULL) : 0;
    if (!object)
        return false;
    c->top = slots_put(first, field->type, load_typed(c->vm, object + field->offset, field->type));
    return advance(c, 3);
}

HOT bool put_field(Cursor *c, bool instance) {
    const Field *field = operand_constant(c)->field;
    if (!field)
        return false;
    Slot *value = c->top - descriptor_slots(field->type);
    Ref object = holder(c, field, instance ? value - 1 : NULL);
    if (!object)
        return false;
    store_typed(c->vm, object, object + field->offset, field->type, slots_get(value, field->type));
    if (c->vm->state.recording)
        writes_record(c->vm, object, object + field->offset, descriptor_size(field->type));
    c->top = value - instance;
    return advance(c, 3);
}

HOT bool call(Cursor *c, Method *method) {
    Thread *thread = c->thread;
    uint32_t locals = (uint32_t)(c->top - thread->slots.items) - method->argument_slots;
    if (!method->code || method->native || method->replacement ||
        method->flags & ACC_SYNCHRONIZED || (c->vm->watching && method->steppable) ||
        thread->frames.count == thread->frames.capacity ||
        (size_t)locals + method->max_locals + method->max_stack + 4 > thread->slots.capacity ||
        frame_stack_bytes(c->frame, method, locals) >
            (method->steppable ? c->vm->program_stack : c->vm->library_stack))
        return false;
    save_frame(c);
    frame_enter(c->frame, thread->slots.items, method);
    thread->frames.count++;
    load_frame(c, c->frame + 1);
    return true;
}

HOT bool invoke_static(Cursor *c) {
    Method *method = operand_constant(c)->method;
    return method && method->flags & ACC_STATIC && class_is_ready(c->vm, method->owner) &&
           call(c, method);
}

HOT bool invoke_special(Cursor *c) {
    Method *method = operand_constant(c)->method;
    return method && !(method->flags & ACC_STATIC) && (c->top - method->argument_slots)->bits &&
           call(c, method);
}

HOT bool invoke_virtual(Cursor *c) {
    const Constant *constant = operand_constant(c);
    Ref receiver = constant->target ? (c->top - constant->target->argument_slots)->bits : 0;
    return receiver && object_class(c->vm, receiver) == constant->receiver &&
           call(c, constant->target);
}

HOT bool leave(Cursor *c, uint32_t count) {
    const Frame *frame = c->frame;
    if (frame->locked || frame->scalars || frame->interjected || c->thread->frames.count == 1 ||
        (c->vm->watching && (frame->method->steppable || frame[-1].method->steppable)))
        return false;
    const Slot *result = c->top - count;
    c->thread->frames.count--;
    load_frame(c, c->frame - 1);
    for (uint32_t i = 0; i < count; i++)
        *c->top++ = result[i];
    return advance(c, (int32_t)invoke_length(*c->ip));
}

HOT bool load_constant(Cursor *c, const Constant *constant, int32_t length) {
    static const char numbers[] = "IFJD";
    Ref literal = constant->tag == CONSTANT_STRING ? c->vm->literals.items[constant->literal] : 0;
    if (constant->tag <= CONSTANT_DOUBLE)
        c->top = slots_put(c->top, numbers[constant->tag - CONSTANT_INTEGER], constant->bits);
    else if (literal)
        *c->top++ = slot_of(TAG_REFERENCE, literal);
    else
        return false;
    return advance(c, length);
}

HOT bool test_class(Cursor *c, bool casts) {
    const Class *class = operand_constant(c)->class;
    Ref object = c->top[-1].bits;
    if (object && !class)
        return false;
    bool matches = object && is_instance(c, object, class);
    if (!casts)
        c->top[-1] = slot_of(TAG_INT, matches);
    return (!casts || !object || matches) && advance(c, 3);
}

HOT bool length_of_array(Cursor *c) {
    Ref array = c->top[-1].bits;
    return array && object_class(c->vm, array)->element &&
           push_int(c, array_length(c->vm, pop_int(c)));
}

#endif
