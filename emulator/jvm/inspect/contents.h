// What an array, or one of the library's containers, holds. It is read without running their code.
// One may be in the middle of a change, so every walk is bounded.
#ifndef MEMWALK_JVM_CONTENTS_H
#define MEMWALK_JVM_CONTENTS_H

#include "emulator/jvm/heap/strings.h"

typedef enum {
    CONTENTS_NONE,
    CONTENTS_SEQUENCE,
    CONTENTS_SET,
    CONTENTS_MAP,
    CONTENTS_TUPLE,
    CONTENTS_OPTIONAL,
} ContentsKind;

typedef enum { CONTENTS_SOUND, CONTENTS_UNBUILT, CONTENTS_DAMAGED } ContentsState;

typedef struct {
    uint64_t value;
    Ref key;
    // Where the value is kept. An offset of 0 stands for a place that is set only once.
    Ref holder;
    uint32_t offset;
    // What tells it from the others while they come and go: an object, or else its slot's number.
    Ref identity;
    uint32_t slot;
} Element;

typedef struct {
    ContentsKind kind;
    ContentsState state;
    char type; // Of the values, as in Field.
    uint32_t size, capacity;
    bool has_capacity;
    Ref base;        // The container that all the views and wrappers lead to.
    bool is_partial; // It shows only some of `base`.
    // The first `known` elements can be read: from `array`, going round from `first`, or else from
    // `elements`.
    uint32_t known;
    Ref array;
    uint32_t first;
    VECTOR(Element) elements;
} Contents;

typedef struct {
    const Vm *vm;
    uint32_t nodes_left; // How many more nodes and buckets may be visited.
} ContentsReader;

// In order of iteration. The kind is CONTENTS_NONE for any other object. The caller frees it.
Contents contents_read(ContentsReader *reader, Ref object);
ContentsKind contents_kind(const Class *class);
Contents contents_of_array(const Vm *vm, Ref array);
Element contents_at(const Vm *vm, const Contents *contents, uint32_t index);
void contents_free(Contents *contents);

// Where an iterator stands: before `next`, unless it is at the end.
typedef struct {
    enum { POSITION_NONE, POSITION_BEFORE, POSITION_END, POSITION_STALE } kind;
    Ref container, base;
    uint32_t index;
    Element next;
} Position;

Position contents_position(ContentsReader *reader, Ref object);

// The rest is shared by the files that read contents.

typedef struct {
    ContentsReader *reader;
    const Vm *vm;
    Ref object;
    Contents *contents;
    const char *const *fields; // From the class's row of a table.
    unsigned depth;            // Of views.
} Reading;

typedef struct {
    const char *name; // Of a class, after "java/util/". Its subclasses are read alike.
    ContentsKind kind;
    void (*read)(const Reading *reading);
    const char *fields[4];
} ContentsClass;

// Each ends in a row with no name.
extern const ContentsClass contents_of_stores[], contents_of_views[];

// Reads `inner` in place of the view or wrapper that leads to it.
void contents_read_through(const Reading *reading, Ref inner);
// Leaves no element, and says why.
void contents_give_up(Contents *contents, ContentsState state);
// The name after "java/util/", or "".
const char *contents_class_name(const Class *class);

static inline Ref object_link(const Vm *vm, Ref object, const char *field) {
    return (Ref)object_get(vm, object, field, 'L');
}

static inline uint32_t object_number(const Vm *vm, Ref object, const char *field) {
    return (uint32_t)object_get(vm, object, field, 'I');
}

#endif
