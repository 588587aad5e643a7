// The heap: its spaces, and the collection under way.
#include "emulator/jvm/inspect/inspect.h"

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

static void add_space(Inspector *inspector, SpaceIndex index, uint32_t count, cJSON *space) {
    static const char *const names[] = {"library", "eden", "survivor 0", "survivor 1", "old"};
    const Vm *vm = inspector->vm;
    const Space *extent = &vm->state.heap.spaces[index];
    json_add_string(space, "name", names[index]);
    json_add_address(space, "address", heap_address(vm, extent->start));
    json_add_integer(space, "capacity", extent->end - extent->start);
    json_add_integer(space, "used", extent->top - extent->start);
    cJSON *objects = cJSON_AddArrayToObject(space, "objects");
    for (size_t i = 0; i < inspector->listed.count; i++) {
        ListedObject *listed = &inspector->listed.items[i];
        if (heap_space_of(vm, listed->ref) != index)
            continue;
        cJSON_AddBoolToObject(listed->json, "reachable", reach_has(inspector->reach, listed->ref));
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
    json_add_string(json, "kind", collector->kind == COLLECT_YOUNG ? "young" : "full");
    json_add_string(json, "phase", phases[collector->phase]);
    json_add_string(json, "cause", causes[collector->cause]);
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
    Census census = selection_complete(inspector);
    if (inspector->listed.count)
        qsort(inspector->listed.items, inspector->listed.count, sizeof(ListedObject),
              compare_listed);
    add_moves(inspector);
    cJSON *spaces = cJSON_AddArrayToObject(java, "spaces");
    for (SpaceIndex i = SPACE_EDEN; i < SPACE_COUNT; i++)
        add_space(inspector, i, census.objects[i], json_push_object(spaces));
    add_space(inspector, SPACE_LIBRARY, 0, cJSON_AddObjectToObject(java, "library"));
    json_add_integer(java, "omittedOwn", census.unlisted_own);
    json_add_integer(java, "omittedGarbage", census.unlisted_garbage);
    add_collection(vm, java);
    add_totals(&vm->state.heap, cJSON_AddObjectToObject(java, "totals"));
}
