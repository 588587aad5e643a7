// The heap: its spaces, the objects worth listing, which are reachable, and the collection under
// way.
#include "emulator/jvm/inspect/inspect.h"

// A heap with no more objects than this is listed whole. In a bigger one the list has what the
// variables reach, and then the newest few.
enum { WHOLE_HEAP = 48, NEWEST = 4 };

typedef struct {
    const Vm *vm;
    uint8_t *bits[SPACE_COUNT];
    VECTOR(Ref) pending;
} Reach;

static bool test_and_set(Reach *reach, Ref object, bool set) {
    SpaceIndex index = heap_space_of(reach->vm, object);
    if (index == SPACE_COUNT)
        return true;
    uint32_t word = (object - reach->vm->state.heap.spaces[index].start) / 8;
    bool was = reach->bits[index][word / 8] >> word % 8 & 1;
    reach->bits[index][word / 8] |= (uint8_t)(set << word % 8);
    return was;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a RootVisitor.
static void reach_place(void *context, Ref *place) {
    Reach *reach = context;
    if (!test_and_set(reach, *place, true))
        VECTOR_PUSH(&reach->pending, *place);
}

static void find_reachable(Vm *vm, Reach *reach) {
    for (size_t i = 0; i < SPACE_COUNT; i++)
        reach->bits[i] = memory_zeroed(
            (vm->state.heap.spaces[i].top - vm->state.heap.spaces[i].start) / 64 + 1, 1);
    heap_visit_roots(vm, reach_place, reach);
    while (reach->pending.count) {
        Ref object = reach->pending.items[--reach->pending.count];
        if (vm->collector->kind == COLLECT_YOUNG && object_is_marked(vm, object)) {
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
}

// What is left of a TLAB that is in use is not an object.
static Ref skip_tlabs(const Vm *vm, Ref at) {
    for (uint32_t i = 0; i < vm->state.thread_count; i++)
        if (vm->threads[i].state.tlab.top == at)
            return skip_tlabs(vm, vm->threads[i].state.tlab.end + ELEMENTS_OFFSET);
    return at;
}

static void describe_listed(Inspector *inspector, size_t first) {
    for (size_t i = first; i < inspector->listed.count; i++) {
        cJSON *json = inspect_object(inspector, inspector->listed.items[i].ref);
        inspector->listed.items[i].json = json;
    }
}

static void list_others(Inspector *inspector, uint32_t *counts) {
    const Vm *vm = inspector->vm;
    size_t described = inspector->listed.count, total = 0;
    size_t whole = inspector->room > WHOLE_HEAP ? inspector->room : WHOLE_HEAP;
    Ref *latest = memory_zeroed(whole, sizeof(Ref));
    for (SpaceIndex i = SPACE_OLD; i > SPACE_LIBRARY; i--) {
        const Space *space = &vm->state.heap.spaces[i];
        for (Ref at = skip_tlabs(vm, space->start); at < space->top;
             at = skip_tlabs(vm, at + object_size(vm, at))) {
            latest[total++ % whole] = at;
            counts[i]++;
        }
    }
    size_t more = total <= whole || whole > WHOLE_HEAP ? whole : NEWEST;
    inspector->room = described + more + 1;
    if (vm->collector->phase != PHASE_IDLE && vm->collector->step_object)
        inspect_list(inspector, vm->collector->step_object);
    for (size_t i = 1; i <= more && i <= total; i++)
        inspect_list(inspector, latest[(total - i) % whole]);
    free(latest);
    inspector->room = total <= whole ? inspector->room : 0;
    describe_listed(inspector, described);
}

static int compare_listed(const void *left, const void *right) {
    Ref a = ((const ListedObject *)left)->ref, b = ((const ListedObject *)right)->ref;
    return (a > b) - (a < b);
}

static void add_moves(Inspector *inspector) {
    const Vm *vm = inspector->vm;
    const Collector *collector = vm->collector;
    bool planned = collector->phase == PHASE_PLAN;
    for (size_t i = 0; collector->phase != PHASE_IDLE && i < collector->relocations.count; i++) {
        Relocation move = collector->relocations.items[i];
        const ListedObject *listed =
            inspector->listed.count && move.from != move.to
                ? bsearch(&(ListedObject){.ref = planned ? move.from : move.to},
                          inspector->listed.items, inspector->listed.count, sizeof *listed,
                          compare_listed)
                : NULL;
        if (listed && heap_space_of(vm, move.from) != SPACE_LIBRARY)
            json_add_address(listed->json, planned ? "movesTo" : "movedFrom",
                             heap_address(vm, planned ? move.to : move.from));
    }
}

static void add_space(Inspector *inspector, Reach *reach, SpaceIndex index, uint32_t count,
                      cJSON *space) {
    static const char *const names[] = {"library", "eden", "survivor 0", "survivor 1", "old"};
    const Vm *vm = inspector->vm;
    const Space *extent = &vm->state.heap.spaces[index];
    cJSON_AddStringToObject(space, "name", names[index]);
    json_add_address(space, "address", heap_address(vm, extent->start));
    json_add_integer(space, "capacity", extent->end - extent->start);
    json_add_integer(space, "used", extent->top - extent->start);
    cJSON *objects = cJSON_AddArrayToObject(space, "objects");
    for (size_t i = 0; i < inspector->listed.count; i++) {
        ListedObject *listed = &inspector->listed.items[i];
        if (heap_space_of(vm, listed->ref) != index)
            continue;
        cJSON_AddBoolToObject(listed->json, "reachable", test_and_set(reach, listed->ref, false));
        cJSON_AddItemToArray(objects, listed->json);
        listed->json = NULL;
        count -= count > 0;
    }
    json_add_integer(space, "omitted", count);
}

static void add_collection(const Vm *vm, cJSON *java) {
    static const char *const phases[] = {[PHASE_START] = "start",
                                         [PHASE_COPY] = "copy",
                                         [PHASE_MARK] = "mark",
                                         [PHASE_PLAN] = "plan",
                                         [PHASE_DONE] = "done"};
    static const char *const causes[] = {"allocation", "old-full", "system-gc", "forced"};
    const Collector *collector = vm->collector;
    if (!phases[collector->phase])
        return;
    cJSON *json = cJSON_AddObjectToObject(java, "collection");
    cJSON_AddStringToObject(json, "kind", collector->kind == COLLECT_YOUNG ? "young" : "full");
    cJSON_AddStringToObject(json, "phase", phases[collector->phase]);
    cJSON_AddStringToObject(json, "cause", causes[collector->cause]);
    json_add_integer(json, "wanted", (int64_t)collector->wanted);
    json_add_integer(json, "usedBefore", collector->used_before);
    json_add_integer(json, "survivors", collector->survivors);
    json_add_integer(json, "survivingBytes", collector->surviving_bytes);
    json_add_integer(json, "promoted", collector->promoted);
    json_add_integer(json, "count", collector->step_count);
    Text id = {0};
    if (collector->step_object) {
        text_add_object_id(&id, vm, collector->step_object);
        inspect_add_text(json, "object", &id);
    }
}

static void add_totals(const Heap *heap, cJSON *totals) {
    json_add_integer(totals, "allocatedBytes", (int64_t)heap->allocated_bytes);
    json_add_integer(totals, "allocatedObjects", (int64_t)heap->allocated_objects);
    json_add_integer(totals, "eliminatedBytes", (int64_t)heap->eliminated_bytes);
    json_add_integer(totals, "eliminatedObjects", (int64_t)heap->eliminated_objects);
    json_add_integer(totals, "youngCollections", heap->young_collections);
    json_add_integer(totals, "fullCollections", heap->full_collections);
}

void inspect_heap(Inspector *inspector, cJSON *java) {
    Vm *vm = inspector->vm;
    uint32_t counts[SPACE_COUNT] = {0};
    Reach reach = {.vm = vm};
    describe_listed(inspector, 0);
    list_others(inspector, counts);
    if (inspector->listed.count)
        qsort(inspector->listed.items, inspector->listed.count, sizeof(ListedObject),
              compare_listed);
    add_moves(inspector);
    find_reachable(vm, &reach);
    cJSON *spaces = cJSON_AddArrayToObject(java, "spaces");
    for (SpaceIndex i = SPACE_EDEN; i < SPACE_COUNT; i++)
        add_space(inspector, &reach, i, counts[i], json_push_object(spaces));
    add_space(inspector, &reach, SPACE_LIBRARY, 0, cJSON_AddObjectToObject(java, "library"));
    add_collection(vm, java);
    add_totals(&vm->state.heap, cJSON_AddObjectToObject(java, "totals"));
    for (size_t i = 0; i < SPACE_COUNT; i++)
        free(reach.bits[i]);
    VECTOR_FREE(&reach.pending);
    for (size_t i = 0; i < inspector->listed.count; i++)
        cJSON_Delete(inspector->listed.items[i].json); // Scalars, which their frames list.
}
