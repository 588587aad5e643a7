// What the files that work out shapes share.
#ifndef MEMWALK_INSPECT_CONTAINERS_SHAPING_H
#define MEMWALK_INSPECT_CONTAINERS_SHAPING_H

#include "emulator/inspect/containers/shape.h"

// More members than a search through any real type meets. It bounds those through damaged ones.
enum { SHAPING_MAX_VISITS = 512 };

static inline uint64_t shaping_align(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// shape.c. The shape owns what these make.
Type *shaping_new_type(Shape *shape, Type type);
const Type *shaping_pointer(Shape *shape, const Type *target, uint64_t word);
char *shaping_keep(Shape *shape, char *name);
void shaping_add(Shape *shape, const char *name, const Type *type, uint64_t offset);
// Finds the member at a path such as "_M_start._M_cur", through any bases and helper classes.
bool shaping_find(const Type *type, const char *path, Member *found);

// class_shapes.c
void shaping_class(Shape *shape, const Type *type);

// library_shapes.c. False unless the type has the name and every word, as in our libstdc++.
bool shaping_container(Shape *shape, const Type *type);

// node_types.c. `key` is NULL but for a map. `word` is the size of a pointer.
typedef enum { NODE_LIST, NODE_FORWARD, NODE_HASHED, NODE_TREE } NodeKind;
const Type *shaping_node(Shape *shape, NodeKind kind, const Type *key, const Type *element,
                         uint64_t word);

// opaque_shapes.c
// What C calls one of libc's types that are not for reading, such as "FILE"; or NULL.
const char *shaping_libc_name(const Type *type);
void shaping_opaque(Shape *shape, const Type *type);

#endif
