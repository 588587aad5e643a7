#include "emulator/debug/call_stack.h"

static const size_t chunk_size = CALL_STACK_CHUNK * sizeof(Activation);

CallStack call_stack_create(uint64_t *bytes_used) { // NOLINT(readability-non-const-parameter)
    return (CallStack){.outer = {.record_size = chunk_size, .bytes_used = bytes_used}};
}

CallStack call_stack_copy(const CallStack *stack) {
    CallStack copy = *stack;
    copy.outer = ordered_map_copy(&stack->outer);
    return copy;
}

void call_stack_clear(CallStack *stack) {
    ordered_map_clear(&stack->outer);
    stack->inner_count = 0;
}

Activation *call_stack_push(CallStack *stack) {
    if (stack->inner_count == COUNT_OF(stack->inner)) {
        memcpy(ordered_map_put(&stack->outer, stack->outer.count), stack->inner, chunk_size);
        memcpy(stack->inner, stack->inner + CALL_STACK_CHUNK, chunk_size);
        stack->inner_count = CALL_STACK_CHUNK;
    }
    return &stack->inner[stack->inner_count++];
}

void call_stack_pop(CallStack *stack) {
    if (--stack->inner_count || !stack->outer.count)
        return;
    memcpy(stack->inner, ordered_map_get(&stack->outer, stack->outer.count - 1), chunk_size);
    ordered_map_remove(&stack->outer, stack->outer.count - 1);
    stack->inner_count = CALL_STACK_CHUNK;
}

const Activation *call_stack_at(const CallStack *stack, size_t depth) {
    size_t outer_count = stack->outer.count * CALL_STACK_CHUNK;
    if (depth >= outer_count)
        return &stack->inner[depth - outer_count];
    const Activation *chunk = ordered_map_get(&stack->outer, depth / CALL_STACK_CHUNK);
    return &chunk[depth % CALL_STACK_CHUNK];
}
