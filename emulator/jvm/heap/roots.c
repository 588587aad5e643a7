#include "emulator/jvm/heap/heap.h"

typedef struct {
    RootVisitor *visit;
    void *context;
} Visitor;

static void visit_place(Visitor visitor, Ref *place) {
    if (*place)
        visitor.visit(visitor.context, place);
}

static void visit_thread(Vm *vm, Thread *thread, Visitor visitor) {
    uint32_t top = thread->frames.count ? VECTOR_LAST(&thread->frames).top : 0;
    for (uint32_t i = 0; i < top; i++)
        if (thread->slots.items[i].tag == TAG_REFERENCE)
            visit_place(visitor, &thread->slots.items[i].bits);
    for (size_t i = 0; i < thread->frames.count; i++)
        visit_place(visitor, &thread->frames.items[i].locked);
    for (Ref object = heap_scalars_start(vm, thread); object < thread->state.scalar_top;
         object += object_size(vm, object))
        for (uint32_t i = 0; i < object_reference_count(vm, object); i++)
            visit_place(visitor, object_reference(vm, object, i));
    visit_place(visitor, &thread->state.object);
    visit_place(visitor, &thread->state.blocker);
    visit_place(visitor, &thread->state.exception);
}

void heap_visit_roots(Vm *vm, RootVisitor *visit, void *context) {
    Visitor visitor = {visit, context};
    for (uint32_t i = 0; i < vm->state.thread_count; i++)
        visit_thread(vm, &vm->threads[i], visitor);
    for (size_t i = 0; i < vm->class_states.count; i++) {
        visit_place(visitor, &vm->class_states.items[i].statics);
        visit_place(visitor, &vm->class_states.items[i].mirror);
    }
    for (size_t i = 0; i < vm->monitors.count; i++)
        visit_place(visitor, &vm->monitors.items[i].object);
    for (size_t i = 0; i < vm->unfinalized.count; i++)
        visit_place(visitor, &vm->unfinalized.items[i]);
    for (size_t i = 0; i < vm->literals.count; i++)
        visit_place(visitor, &vm->literals.items[i]);
    for (size_t i = 0; i < vm->interned.count; i++)
        visit_place(visitor, &vm->interned.items[i]);
}
