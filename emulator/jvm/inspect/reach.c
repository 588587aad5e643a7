#include "emulator/jvm/inspect/reach.h"

#include "emulator/jvm/heap/collector.h"

struct Reach {
    const Vm *vm;
    uint8_t *bits[SPACE_COUNT]; // One for each word.
    VECTOR(Ref) pending;
};

// NULL for null, and for an object in a frame.
static uint8_t *find_bit(const Reach *reach, Ref object, uint8_t *mask) {
    SpaceIndex index = heap_space_of(reach->vm, object);
    if (index == SPACE_COUNT)
        return NULL;
    uint32_t word = (object - reach->vm->state.heap.spaces[index].start) / 8;
    *mask = (uint8_t)(1 << word % 8);
    return &reach->bits[index][word / 8];
}

bool reach_has(const Reach *reach, Ref object) {
    uint8_t mask;
    const uint8_t *bits = find_bit(reach, object, &mask);
    return !bits || *bits & mask;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a RootVisitor.
static void reach_place(void *context, Ref *place) {
    Reach *reach = context;
    uint8_t mask;
    uint8_t *bits = find_bit(reach, *place, &mask);
    if (!bits || *bits & mask)
        return;
    *bits |= mask;
    VECTOR_PUSH(&reach->pending, *place);
}

Reach *reach_find(Vm *vm) {
    Reach *reach = memory_zeroed(1, sizeof *reach);
    reach->vm = vm;
    for (size_t i = 0; i < SPACE_COUNT; i++)
        reach->bits[i] = memory_zeroed(
            (vm->state.heap.spaces[i].top - vm->state.heap.spaces[i].start) / 64 + 1, 1);
    heap_visit_roots(vm, reach_place, reach);
    while (reach->pending.count) {
        Ref object = reach->pending.items[--reach->pending.count];
        if (object_is_old_copy(vm, object)) {
            reach_place(reach, &(Ref){object_forwardee(vm, object)});
            continue;
        }
        const Class *class = object_class(vm, object);
        const uint8_t *weak =
            class->strength >= STRENGTH_WEAK ? vm->memory + object + class->referent_offset : NULL;
        for (uint32_t i = 0, count = object_reference_count(vm, object); i < count; i++)
            if ((uint8_t *)object_reference(vm, object, i) != weak)
                reach_place(reach, object_reference(vm, object, i));
    }
    VECTOR_FREE(&reach->pending);
    return reach;
}

void reach_free(Reach *reach) {
    for (size_t i = 0; i < SPACE_COUNT; i++)
        free(reach->bits[i]);
    free(reach);
}
