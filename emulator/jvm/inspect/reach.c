#include "emulator/jvm/inspect/reach.h"

#include "emulator/jvm/heap/collector.h"

// Each word of a space has two bits.
typedef enum { UNREACHED, FROM_SPENT, USABLE, GRADE_MASK } Grade;
enum { GRADE_BITS = 2, WORDS_IN_A_BYTE = 4 };

struct Reach {
    const Vm *vm;
    uint8_t *grades[SPACE_COUNT];
    const OrderedMap *spent;
    VECTOR(Ref) pending, in_spent;
};

// NULL for null, and for an object in a frame.
static inline uint8_t *find_grade(const Reach *reach, Ref object, unsigned *shift) {
    SpaceIndex index = heap_space_of(reach->vm, object);
    if (index == SPACE_COUNT)
        return NULL;
    uint32_t word = (object - reach->vm->state.heap.spaces[index].start) / 8;
    *shift = word % WORDS_IN_A_BYTE * GRADE_BITS;
    return &reach->grades[index][word / WORDS_IN_A_BYTE];
}

static Grade grade_of(const Reach *reach, Ref object) {
    unsigned shift;
    const uint8_t *byte = find_grade(reach, object, &shift);
    return byte ? *byte >> shift & GRADE_MASK : USABLE;
}

bool reach_has(const Reach *reach, Ref object) {
    return grade_of(reach, object) != UNREACHED;
}

bool reach_is_usable(const Reach *reach, Ref object) {
    return grade_of(reach, object) == USABLE;
}

static inline void arrive(Reach *reach, Ref object, Grade grade) {
    unsigned shift;
    uint8_t *byte = find_grade(reach, object, &shift);
    if (!byte || *byte >> shift & GRADE_MASK)
        return;
    *byte |= (uint8_t)(grade << shift);
    VECTOR_PUSH(&reach->pending, object);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a RootVisitor.
static void visit_root(void *context, Ref *place) {
    Reach *reach = context;
    if (reach->spent->count && ordered_map_get(reach->spent, (uintptr_t)place))
        VECTOR_PUSH(&reach->in_spent, *place);
    else
        arrive(reach, *place, USABLE);
}

static void follow_pending(Reach *reach, Grade grade) {
    const Vm *vm = reach->vm;
    while (reach->pending.count) {
        Ref object = reach->pending.items[--reach->pending.count];
        if (object_is_old_copy(vm, object)) {
            arrive(reach, object_forwardee(vm, object), grade);
            continue;
        }
        const Class *class = object_class(vm, object);
        uint32_t count = object_reference_count(vm, object);
        const uint8_t *weak =
            class->strength >= STRENGTH_WEAK ? vm->memory + object + class->referent_offset : NULL;
        for (uint32_t i = 0; i < count; i++) {
            const Ref *place = object_reference(vm, object, i);
            if (*place && (const uint8_t *)place != weak)
                arrive(reach, *place, grade);
        }
    }
}

Reach *reach_find(Vm *vm, const OrderedMap *spent) {
    Reach *reach = memory_zeroed(1, sizeof *reach);
    reach->vm = vm;
    reach->spent = spent;
    for (size_t i = 0; i < SPACE_COUNT; i++) {
        const Space *space = &vm->state.heap.spaces[i];
        reach->grades[i] = memory_zeroed((space->top - space->start) / 8 / WORDS_IN_A_BYTE + 1, 1);
    }
    heap_visit_roots(vm, visit_root, reach);
    follow_pending(reach, USABLE);
    for (size_t i = 0; i < reach->in_spent.count; i++)
        arrive(reach, reach->in_spent.items[i], FROM_SPENT);
    follow_pending(reach, FROM_SPENT);
    VECTOR_FREE(&reach->pending);
    VECTOR_FREE(&reach->in_spent);
    return reach;
}

void reach_free(Reach *reach) {
    for (size_t i = 0; i < SPACE_COUNT; i++)
        free(reach->grades[i]);
    free(reach);
}
