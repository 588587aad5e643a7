// Checks the whole heap's invariants, between collections.
#include "emulator/jvm/heap/heap.h"

typedef struct {
    Vm *vm;
    uint8_t *starts[SPACE_COUNT]; // A flag for each 8 bytes; NULL for a space that is not read.
    size_t remembered;
    const char *damage;
} Validator;

static void require(Validator *validator, bool condition, const char *damage) {
    if (!condition && !validator->damage)
        validator->damage = damage;
}

static void find_starts(Validator *validator, SpaceIndex index) {
    const Vm *vm = validator->vm;
    const Space *space = &vm->state.heap.spaces[index];
    validator->starts[index] = memory_zeroed((space->top - space->start) / 8 + 1, 1);
    Ref object = space->start;
    for (; object < space->top; object += object_size(vm, object)) {
        uint32_t id = load_32(vm, object + CLASS_OFFSET);
        require(validator, id && id < vm->classes.count, "an object has no class");
        require(validator, (load_64(vm, object) & MARK_LOCK_BITS) == MARK_UNLOCKED,
                "an object is still marked");
        if (validator->damage)
            return;
        validator->starts[index][(object - space->start) / 8] = 1;
    }
    require(validator, object == space->top, "an object runs past its space's top");
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a RootVisitor.
static void check_place(void *context, Ref *place) {
    Validator *validator = context;
    const Space *spaces = validator->vm->state.heap.spaces;
    if (*place < spaces[SPACE_LIBRARY].start)
        return;
    SpaceIndex index = heap_space_of(validator->vm, *place);
    require(validator,
            index != SPACE_COUNT && *place < spaces[index].top && *place % 8 == 0 &&
                (!validator->starts[index] ||
                 validator->starts[index][(*place - spaces[index].start) / 8]),
            "a reference does not point at an object");
}

static void check_object(Validator *validator, Ref object) {
    const Vm *vm = validator->vm;
    bool remembered = load_64(vm, object) & MARK_REMEMBERED;
    validator->remembered += remembered;
    for (uint32_t i = 0; i < object_reference_count(vm, object); i++) {
        Ref *place = object_reference(vm, object, i);
        check_place(validator, place);
        require(validator, !*place || heap_space_of(vm, *place) != SPACE_COUNT,
                "a scalar-replaced object has escaped");
        require(validator, remembered || heap_is_young(vm, object) || !heap_is_young(vm, *place),
                "an old object that points at a young one is not remembered");
    }
}

const char *heap_validate(Vm *vm, bool whole) {
    Validator validator = {.vm = vm};
    const Heap *heap = &vm->state.heap;
    const Space *spaces = heap->spaces, *to_space = &spaces[heap_to_space(heap)];
    SpaceIndex first = whole ? SPACE_LIBRARY : SPACE_EDEN;
    heap_make_walkable(vm);
    require(&validator, to_space->top == to_space->start, "the to-space is not empty");
    for (SpaceIndex i = first; i < SPACE_COUNT; i++)
        find_starts(&validator, i);
    for (SpaceIndex i = first; i < SPACE_COUNT && !validator.damage; i++)
        for (Ref at = spaces[i].start; at < spaces[i].top; at += object_size(vm, at))
            check_object(&validator, at);
    require(&validator, !whole || validator.remembered == vm->remembered.count,
            "the remembered set does not match the headers");
    heap_visit_roots(vm, check_place, &validator);
    for (size_t i = 0; i < SPACE_COUNT; i++)
        free(validator.starts[i]);
    return validator.damage;
}
