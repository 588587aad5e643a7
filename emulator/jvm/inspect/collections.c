// Reads the library's collections without running their code. One may be in the middle of a change,
// so every walk is bounded.
#include "emulator/jvm/inspect/inspect.h"

enum { MAX_TREE_DEPTH = 64 };

typedef struct {
    const Vm *vm;
    size_t most;
    Contents *contents;
} Walk;

static Ref link(const Walk *walk, Ref object, const char *field) {
    return (Ref)object_get(walk->vm, object, field, 'L');
}

static uint32_t number(const Walk *walk, Ref object, const char *field) {
    return (uint32_t)object_get(walk->vm, object, field, 'I');
}

static bool has_room(const Walk *walk) {
    return walk->contents->elements.count < walk->most;
}

static void add(const Walk *walk, Ref key, Ref value) {
    if (has_room(walk))
        VECTOR_PUSH(&walk->contents->elements, (Element){key, value});
}

static uint32_t length_of(const Walk *walk, Ref array) {
    return array && object_class(walk->vm, array)->element == 'L' ? array_length(walk->vm, array)
                                                                  : 0;
}

static void add_array(const Walk *walk, Ref array, uint32_t first, uint32_t size) {
    uint32_t length = length_of(walk, array);
    walk->contents->size = size < length ? size : length;
    for (uint32_t i = 0; i < walk->contents->size && has_room(walk); i++)
        add(walk, 0, *object_reference(walk->vm, array, (first + i) % length));
}

static void add_chain(const Walk *walk, Ref node, const char *value, const char *next) {
    for (; node && has_room(walk); node = link(walk, node, next))
        add(walk, link(walk, node, "key"), link(walk, node, value));
}

static void add_tree(const Walk *walk, Ref node, int depth) {
    if (!node || depth == MAX_TREE_DEPTH || !has_room(walk))
        return;
    add_tree(walk, link(walk, node, "left"), depth + 1);
    add(walk, link(walk, node, "key"), link(walk, node, "value"));
    add_tree(walk, link(walk, node, "right"), depth + 1);
}

static bool read_map(const Walk *walk, Ref map, const char *name) {
    Ref table = link(walk, map, "table");
    if (text_is(name, "LinkedHashMap"))
        add_chain(walk, link(walk, map, "head"), "value", "after");
    else if (text_is(name, "TreeMap"))
        add_tree(walk, link(walk, map, "root"), 0);
    else if (!text_is(name, "HashMap"))
        return false;
    for (uint32_t i = 0; *name == 'H' && i < length_of(walk, table) && has_room(walk); i++)
        add_chain(walk, *object_reference(walk->vm, table, i), "value", "next");
    walk->contents->size = number(walk, map, "size");
    return true;
}

static bool read_set(const Walk *walk, Ref map) {
    Symbol name = map ? object_class(walk->vm, map)->name : "";
    if (!text_starts(name, "java/util/") || !read_map(walk, map, name + strlen("java/util/")))
        return false;
    for (size_t i = 0; i < walk->contents->elements.count; i++)
        walk->contents->elements.items[i].value = walk->contents->elements.items[i].key;
    return true;
}

static bool read_as(const Walk *walk, Ref object, const char *name) {
    static const struct {
        const char *name, *array, *size;
    } lists[] = {{"ArrayList", "elementData", "size"},
                 {"Vector", "elementData", "elementCount"},
                 {"PriorityQueue", "queue", "size"},
                 {"Arrays$ArrayList", "a", NULL},
                 {"ImmutableCollections$ListN", "elements", NULL}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (text_is(name, lists[i].name)) {
            add_array(walk, link(walk, object, lists[i].array), 0,
                      lists[i].size ? number(walk, object, lists[i].size) : UINT32_MAX);
            return true;
        }
    if (text_is(name, "ArrayDeque")) {
        Ref array = link(walk, object, "elements");
        uint32_t head = number(walk, object, "head"), tail = number(walk, object, "tail");
        add_array(walk, array, head, tail - head + (tail < head ? length_of(walk, array) : 0));
    } else if (text_is(name, "LinkedList")) {
        add_chain(walk, link(walk, object, "first"), "item", "next");
        walk->contents->size = number(walk, object, "size");
    } else if (text_is(name, "HashSet") || text_is(name, "TreeSet")) {
        return read_set(walk, link(walk, object, *name == 'H' ? "map" : "m"));
    } else {
        return walk->contents->is_map = read_map(walk, object, name);
    }
    return true;
}

bool collection_contents(const Vm *vm, Ref object, size_t most, Contents *contents) {
    for (const Class *class = object_class(vm, object); class; class = class->super)
        if (text_starts(class->name, "java/util/") &&
            read_as(&(Walk){vm, most, contents}, object, class->name + strlen("java/util/")))
            return true;
    return false;
}
