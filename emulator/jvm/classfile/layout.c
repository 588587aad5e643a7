// HotSpot's field packing, as of JDK 15: primitives from the largest to the smallest, then
// references. Each goes into the smallest hole that it fits, a superclass's holes included, or
// else at the end.
#include "emulator/jvm/classfile/class.h"
#include "emulator/jvm/classfile/descriptor.h"

enum { HEADER_BYTES = 12, OBJECT_ALIGNMENT = 8 };

typedef struct {
    VECTOR(Hole) holes;
    VECTOR(uint32_t) references;
    uint32_t end;
} Layout;

static uint32_t align(uint32_t offset, uint32_t size) {
    return (offset + size - 1) & ~(size - 1);
}

static void add_hole(Layout *layout, uint32_t start, uint32_t end) {
    if (start < end)
        VECTOR_PUSH(&layout->holes, (Hole){start, end - start});
}

// Among holes of one size, HotSpot takes the last.
static Hole *best_hole(const Layout *layout, uint32_t size) {
    Hole *best = NULL;
    for (size_t i = 0; i < layout->holes.count; i++) {
        Hole *hole = &layout->holes.items[i];
        if (align(hole->offset, size) + size <= hole->offset + hole->size &&
            (!best || hole->size < best->size ||
             (hole->size == best->size && hole->offset > best->offset)))
            best = hole;
    }
    return best;
}

static uint32_t place(Layout *layout, uint32_t size) {
    Hole *found = best_hole(layout, size);
    Hole room = found ? *found : (Hole){layout->end, 0};
    uint32_t offset = align(room.offset, size);
    if (found)
        *found = layout->holes.items[--layout->holes.count];
    else
        layout->end = offset + size;
    add_hole(layout, room.offset, offset);
    add_hole(layout, offset + size, room.offset + room.size);
    return offset;
}

static void place_fields(Layout *layout, const Class *class, uint16_t static_flag) {
    static const uint32_t rounds[] = {8, 4, 2, 1, 0}; // 0 stands for references.
    for (size_t round = 0; round < COUNT_OF(rounds); round++)
        for (uint32_t i = 0; i < class->field_count; i++) {
            Field *field = &class->fields[i];
            uint32_t size = descriptor_size(field->type);
            if ((field->flags & ACC_STATIC) != static_flag ||
                (field->type == 'L' ? 0 : size) != rounds[round])
                continue;
            field->offset = place(layout, size);
            if (field->type == 'L')
                VECTOR_PUSH(&layout->references, field->offset);
        }
}

static void finish(Metaspace *metaspace, Layout *layout, Class *class) {
    class->fields_end = layout->end;
    class->instance_size = align(layout->end, OBJECT_ALIGNMENT);
    class->hole_count = (uint32_t)layout->holes.count;
    class->holes = metaspace_copy(metaspace, layout->holes.items, class->hole_count, sizeof(Hole));
    class->reference_count = (uint32_t)layout->references.count;
    class->references = metaspace_copy(metaspace, layout->references.items, class->reference_count,
                                       sizeof(uint32_t));
    VECTOR_FREE(&layout->holes);
    VECTOR_FREE(&layout->references);
}

void class_lay_out(Metaspace *metaspace, Class *class) {
    Layout instance = {.end = HEADER_BYTES}, statics = {.end = HEADER_BYTES};
    if (class->super) {
        instance.end = class->super->fields_end;
        VECTOR_APPEND(&instance.holes, class->super->holes, class->super->hole_count);
        VECTOR_APPEND(&instance.references, class->super->references,
                      class->super->reference_count);
    }
    place_fields(&instance, class, 0);
    finish(metaspace, &instance, class);
    if (class->statics) {
        place_fields(&statics, class, ACC_STATIC);
        finish(metaspace, &statics, class->statics);
    }
}
