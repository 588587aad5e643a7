// A typed piece of the guest, and the way down to its fields and elements.
#ifndef MEMWALK_INSPECT_VALUES_OBJECT_H
#define MEMWALK_INSPECT_VALUES_OBJECT_H

#include "emulator/debug/frame.h"
#include "emulator/inspect/values/text.h"

typedef enum {
    OBJECT_OWN,
    OBJECT_BASE,    // The part of an object that a base class describes.
    OBJECT_MACHINE, // Made by the compiler, as a vtable pointer is.
} ObjectRole;

// Containers can hold each other without end, and types that are damaged can too. An object this
// deep has no children, which bounds the stack of whoever goes down.
enum { OBJECT_MAX_DEPTH = 160 };

typedef struct {
    Engine *engine;
    const Type *type;
    // In memory if `place` is NULL; otherwise `address` is an offset into the place's bytes.
    const Place *place;
    GuestAddress address;
    uint64_t size;
    // Where the enclosing heap block ends, which gives a flexible array its length; or 0.
    GuestAddress limit;
    unsigned bit_offset;
    unsigned bit_size; // 0 unless it is a bit-field.
    const char *name;  // NULL for an element.
    ObjectRole role;
    uint16_t depth;       // How many objects it lies in.
    bool is_undeclared;   // A scalar local whose declaration has yet to run.
    bool is_library_word; // A member of a container, rather than something that it holds.
    bool is_reversed;     // The pointer in a reverse iterator, which lies after what is meant.
} Object;

Object object_at(Engine *engine, const Type *type, GuestAddress address);
// `place` must outlast the object.
Object object_in_place(Engine *engine, const Type *type, const Place *place);
// Lets a flexible array at the end of `object` reach as far as `limit`.
Object object_with_limit(Object object, GuestAddress limit);

bool object_is_aggregate(const Object *object);
bool object_contains(const Object *object, GuestAddress address);
uint64_t object_child_count(const Object *object);
Object object_child(const Object *object, uint64_t index);
// The way from `object` to a child, as C writes it: ".next" or "[3]".
void object_add_path(Text *text, const Object *child, uint64_t index);

// False if the bytes are unmapped or optimised out.
bool object_read(const Object *object, void *bytes, size_t size);
// The value of a pointer or an unsigned integer; 0 if it cannot be read.
uint64_t object_word(const Object *object);
// What a pointer or reference points to; NULL for any other object.
const Type *object_pointee(const Object *object);
bool object_is_reference(const Object *object);
bool object_is_this(const Object *object);
// Whether it is a reference or `this`, which alone lead to a C++ temporary.
bool object_may_mean_temporary(const Object *object);

#endif
