// The nodes of lists, trees and hash tables. The library's own pointers lead only to a node's
// links, and its debug information may lack the rest, so the type is put together here.
#include "emulator/inspect/containers/shaping.h"

static uint64_t add_field(Type *node, const char *name, const Type *type, uint64_t alignment) {
    uint64_t offset = shaping_align(node->size, alignment);
    VECTOR_PUSH(&node->members, (Member){.name = name, .type = type, .offset = offset});
    node->size = offset + type->size;
    return offset;
}

static const Type *colour_type(Shape *shape) {
    Type *colour = shaping_new_type(shape, (Type){.kind = TYPE_ENUM,
                                                  .name = "colour",
                                                  .size = sizeof(uint32_t),
                                                  .encoding = ENCODING_UNSIGNED,
                                                  .is_cpp = true});
    VECTOR_PUSH(&colour->enumerators, (Enumerator){"red", 0});
    VECTOR_PUSH(&colour->enumerators, (Enumerator){"black", 1});
    return colour;
}

static void add_links(Shape *shape, Type *node, NodeKind kind, uint64_t word) {
    const Type *link = shaping_pointer(shape, node, word);
    if (kind == NODE_TREE) {
        add_field(node, "colour", colour_type(shape), word);
        add_field(node, "parent", link, word);
        add_field(node, "left", link, word);
        add_field(node, "right", link, word);
        return;
    }
    add_field(node, "next", link, word);
    if (kind == NODE_LIST)
        add_field(node, "previous", link, word);
}

const Type *shaping_node(Shape *shape, NodeKind kind, const Type *key, const Type *element,
                         uint64_t word) {
    Type *node =
        shaping_new_type(shape, (Type){.kind = TYPE_STRUCT, .name = "node", .is_cpp = true});
    add_links(shape, node, kind, word);
    uint64_t alignment = shape_alignment(element);
    uint64_t widest = key && shape_alignment(key) > alignment ? shape_alignment(key) : alignment;
    uint64_t key_offset = key ? add_field(node, "key", key, widest) : 0;
    uint64_t element_offset = add_field(node, "value", element, alignment);
    node->size = shaping_align(node->size, widest);
    if (kind == NODE_HASHED) {
        Type hash = {
            .kind = TYPE_BASE, .name = "size_t", .size = word, .encoding = ENCODING_UNSIGNED};
        add_field(node, "hash", shaping_new_type(shape, hash), word);
    }
    node->size = shaping_align(node->size, widest > word ? widest : word);
    Shape *made = shape_adopt(node, FORM_NODE);
    made->links_size = key ? key_offset : element_offset;
    made->key = key;
    made->key_offset = key_offset;
    made->element = element;
    made->element_offset = element_offset;
    return node;
}
