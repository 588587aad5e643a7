#include "emulator/jvm/heap/references.h"

#include "emulator/jvm/runtime/threads.h"

void references_classify(Vm *vm, Class *class) {
    static const char *const names[] = {
        [STRENGTH_SOFT] = "java/lang/ref/SoftReference",
        [STRENGTH_WEAK] = "java/lang/ref/WeakReference",
        [STRENGTH_PHANTOM] = "java/lang/ref/PhantomReference",
    };
    if (!class->super)
        return;
    class->strength = class->super->strength;
    class->referent_offset = class->super->referent_offset;
    for (Strength strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++)
        if (!class->from_program && text_is(class->name, names[strength])) {
            class->strength = strength;
            class->referent_offset = class_field(class, "referent")->offset;
        }
    // As in HotSpot, a finalizer that only returns is none.
    const Method *finalizer = class->from_program ? class_method(class, "finalize", "()V") : NULL;
    class->has_finalizer = finalizer ? finalizer->code_length > 1 : class->super->has_finalizer;
    vm->has_finalizers |= class->has_finalizer;
}

static Ref *referent_of(const Vm *vm, Ref reference) {
    return (Ref *)(vm->memory + reference + object_class(vm, reference)->referent_offset);
}

// Soft references last until the heap has no other way to find room.
static bool keeps_softly(Vm *vm, Ref referent) {
    if (heap_space_of(vm, referent) == SPACE_LIBRARY)
        return true;
    vm->state.heap.tried |= TRIED_FOUND_SOFT;
    return !(vm->state.heap.tried & TRIED_CLEARING_SOFT);
}

const Ref *references_discover(Vm *vm, Ref object) {
    const Ref *referent = referent_of(vm, object);
    if (!*referent || vm->collector->kind == COLLECT_LIBRARY ||
        (object_class(vm, object)->strength == STRENGTH_SOFT && keeps_softly(vm, *referent)))
        return NULL;
    VECTOR_PUSH(&vm->collector->discovered, object);
    return referent;
}

// Reference's own field, since subclasses in the library have fields of the same names.
static Ref reference_field(const Vm *vm, Ref reference, const char *name) {
    return reference + class_field(object_class(vm, reference)->ancestors[1], name)->offset;
}

static Ref queue_of(const Vm *vm, Ref reference) {
    Ref queue = load_32(vm, reference_field(vm, reference, "queue"));
    const Class *class = queue ? object_class(vm, queue) : vm->known.object;
    return class->depth && text_is(class->ancestors[1]->name, "java/lang/ref/ReferenceQueue") &&
                   !text_is(class->name, "java/lang/ref/ReferenceQueue$Null")
               ? queue
               : 0;
}

static Ref lock_of(const Vm *vm, Ref queue) {
    return (Ref)object_get(vm, queue, "lock", 'L');
}

// What ReferenceQueue.enqueue does, which on HotSpot a thread of its own calls.
static void enqueue(Vm *vm, Ref queue, Ref reference) {
    const Field *enqueued = class_field(object_class(vm, queue)->ancestors[1], "ENQUEUED");
    Ref statics = vm_class_state(vm, enqueued->owner)->statics;
    Ref head = (Ref)object_get(vm, queue, "head", 'L');
    store_reference(vm, reference, reference_field(vm, reference, "next"), head ? head : reference);
    store_reference(vm, reference, reference_field(vm, reference, "queue"),
                    load_32(vm, statics + enqueued->offset));
    object_set(vm, queue, "head", 'L', reference);
    object_set(vm, queue, "queueLength", 'J', object_get(vm, queue, "queueLength", 'J') + 1);
    thread_wake_all(vm, THREAD_WAITING, lock_of(vm, queue));
}

static void settle(Vm *vm, Ref reference, SurvivorLookup *survivor) {
    Ref *referent = referent_of(vm, reference);
    Ref moved = survivor(vm, *referent), queue = moved ? 0 : queue_of(vm, reference);
    if (queue && monitor_find(vm, lock_of(vm, queue))) {
        // A thread is halfway through changing the queue, so this waits for a later collection.
        VECTOR_PUSH(&vm->collector->pending, referent);
        return;
    }
    *referent = moved;
    if (queue)
        enqueue(vm, queue, reference);
}

static void settle_up_to(Vm *vm, Strength weakest, SurvivorLookup *survivor) {
    Collector *collector = vm->collector;
    size_t left = 0;
    for (size_t i = 0; i < collector->discovered.count; i++) {
        Ref reference = collector->discovered.items[i];
        if (object_class(vm, reference)->strength <= weakest)
            settle(vm, reference, survivor);
        else
            collector->discovered.items[left++] = reference;
    }
    collector->discovered.count = left;
}

static void revive_for_finalizers(Vm *vm, SurvivorLookup *survivor) {
    size_t first = vm->unfinalized.count;
    SpaceIndex end = vm->collector->kind == COLLECT_FULL ? SPACE_COUNT : SPACE_OLD;
    for (const Space *space = &vm->state.heap.spaces[SPACE_EDEN];
         space != vm->state.heap.spaces + end; space++)
        for (Ref object = space->start; object < space->top; object += object_size(vm, object))
            if (object_class(vm, object)->has_finalizer && !survivor(vm, object) &&
                !(load_64(vm, object) & MARK_FINALIZED)) {
                store_64(vm, object, load_64(vm, object) | MARK_FINALIZED);
                VECTOR_PUSH(&vm->unfinalized, object);
            }
    for (size_t i = first; i < vm->unfinalized.count; i++)
        VECTOR_PUSH(&vm->collector->pending, &vm->unfinalized.items[i]);
}

bool references_settle(Vm *vm, SurvivorLookup *survivor) {
    Collector *collector = vm->collector;
    size_t traced = collector->pending.count;
    settle_up_to(vm, STRENGTH_WEAK, survivor);
    if (collector->pending.count == traced && vm->has_finalizers &&
        collector->kind != COLLECT_LIBRARY)
        revive_for_finalizers(vm, survivor);
    if (collector->pending.count == traced)
        settle_up_to(vm, STRENGTH_PHANTOM, survivor);
    return collector->pending.count > traced;
}
