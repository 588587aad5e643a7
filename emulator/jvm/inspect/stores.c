// The containers that keep elements of their own.
#include "emulator/jvm/inspect/contents.h"
#include "emulator/support/basics.h"

// A red-black tree of 2^31 nodes is no deeper.
enum { MAX_TREE_DEPTH = 64 };

// A walk from node to node. Nodes are nearly all of one class, so their fields are found once.
typedef struct {
    const Reading *reading;
    const char *value_name, *next_name;
    uint32_t most; // More elements than this mean that the links go round.
    bool is_cut_short, has_weak_key;
    const Class *class;
    uint32_t key, value, next, left; // Offsets, or 0.
} Walk;

static Ref link_of(const Reading *reading, const char *field) {
    return object_link(reading->vm, reading->object, field);
}

static uint32_t number_of(const Reading *reading, const char *field) {
    return object_number(reading->vm, reading->object, field);
}

static uint32_t length_of(const Vm *vm, Ref array) {
    return array && object_class(vm, array)->element == 'L' ? array_length(vm, array) : 0;
}

static uint32_t offset_of(const Class *class, const char *name) {
    while (class->from_program)
        class = class->super;
    const Field *field = name ? class_field(class, name) : NULL;
    return field && field->type == 'L' && !(field->flags & ACC_STATIC) ? field->offset : 0;
}

static Ref load_link(const Vm *vm, Ref object, uint32_t offset) {
    return offset ? load_32(vm, object + offset) : 0;
}

static void add(const Reading *reading, Element element) {
    Contents *contents = reading->contents;
    // A key outlasts its node, which a tree may reuse for another, or a bin replace.
    if (contents->kind == CONTENTS_MAP)
        element.identity = element.key;
    VECTOR_PUSH(&contents->elements, element);
    contents->size = contents->known = (uint32_t)contents->elements.count;
}

static bool may_visit(Walk *walk) {
    ContentsReader *reader = walk->reading->reader;
    walk->is_cut_short |= !reader->nodes_left;
    if (walk->is_cut_short || walk->reading->contents->elements.count > walk->most)
        return false;
    reader->nodes_left--;
    return true;
}

static bool enter(Walk *walk, Ref node) {
    if (!node || !may_visit(walk))
        return false;
    const Class *class = object_class(walk->reading->vm, node);
    if (class == walk->class)
        return true;
    walk->class = class;
    walk->has_weak_key = class->referent_offset;
    walk->key = offset_of(class, "key") ? offset_of(class, "key") : class->referent_offset;
    walk->value = offset_of(class, walk->value_name);
    walk->next = offset_of(class, walk->next_name);
    walk->left = offset_of(class, "left");
    return true;
}

static Element element_of(const Walk *walk, Ref node) {
    const Vm *vm = walk->reading->vm;
    return (Element){load_link(vm, node, walk->value),
                     load_link(vm, node, walk->key),
                     node,
                     walk->value,
                     node,
                     0};
}

// One more than `size` is allowed, since a node is linked in before it is counted.
static Walk begin_walk(const Reading *reading, const char *value, const char *next,
                       const char *size) {
    return (Walk){reading, value, next, .most = size ? number_of(reading, size) + 1 : UINT32_MAX};
}

static void end_walk(const Walk *walk) {
    Contents *contents = walk->reading->contents;
    if (contents->elements.count > walk->most)
        contents_give_up(contents, CONTENTS_DAMAGED);
    else if (walk->is_cut_short && walk->most == UINT32_MAX)
        contents->kind = CONTENTS_NONE; // Its size is recorded nowhere.
    else if (walk->is_cut_short)
        contents->size = (uint32_t)larger(walk->most - 1, contents->known);
}

// Those without a recorded size are concurrent ones, which hold no null: that is a removed node.
static void add_chain(Walk *walk, Ref node) {
    for (; enter(walk, node); node = load_link(walk->reading->vm, node, walk->next)) {
        Element element = element_of(walk, node);
        bool is_cleared = walk->has_weak_key && !element.key;
        if (!is_cleared && (element.value || walk->most != UINT32_MAX))
            add(walk->reading, element);
    }
}

// The fields: the first node, a node's value and its next, and the size.
static void read_chain(const Reading *reading) {
    const char *const *fields = reading->fields;
    Walk walk = begin_walk(reading, fields[1], fields[2], fields[3]);
    add_chain(&walk, link_of(reading, fields[0]));
    end_walk(&walk);
}

static void read_skip_list(const Reading *reading) {
    Walk walk = begin_walk(reading, "val", "next", NULL);
    add_chain(&walk, object_link(reading->vm, link_of(reading, "head"), "node"));
    end_walk(&walk);
}

static void add_buckets(const Reading *reading, bool backwards) {
    const Vm *vm = reading->vm;
    Walk walk = begin_walk(reading, reading->fields[0], "next", reading->fields[1]);
    Ref table = link_of(reading, "table");
    uint32_t length = length_of(vm, table);
    for (uint32_t i = 0; i < length && may_visit(&walk); i++) {
        Ref node = *object_reference(vm, table, backwards ? length - 1 - i : i);
        // A ConcurrentHashMap's tree hangs from a node that is no entry.
        bool is_bin =
            node && object_class(vm, node) != walk.class && object_link(vm, node, "first");
        add_chain(&walk, is_bin ? object_link(vm, node, "first") : node);
    }
    end_walk(&walk);
}

// The fields: a node's value, and the size.
static void read_buckets(const Reading *reading) {
    add_buckets(reading, false);
}

static void read_buckets_backwards(const Reading *reading) {
    add_buckets(reading, true);
}

static void add_subtree(Walk *walk, Ref node, int depth) {
    const Vm *vm = walk->reading->vm;
    if (node && depth == MAX_TREE_DEPTH)
        walk->most = 0;
    if (depth == MAX_TREE_DEPTH || !enter(walk, node))
        return;
    Element element = element_of(walk, node);
    Ref right = load_link(vm, node, walk->next);
    add_subtree(walk, load_link(vm, node, walk->left), depth + 1);
    if (!walk->is_cut_short)
        add(walk->reading, element);
    add_subtree(walk, right, depth + 1);
}

static void read_tree(const Reading *reading) {
    Walk walk = begin_walk(reading, "value", "right", "size");
    add_subtree(&walk, link_of(reading, "root"), 0);
    end_walk(&walk);
}

static void use_array(const Reading *reading, uint32_t first, uint32_t size) {
    Contents *contents = reading->contents;
    contents->array = link_of(reading, reading->fields[0]);
    contents->first = first;
    contents->size = contents->known = size;
    uint32_t length = length_of(reading->vm, contents->array);
    if (!contents->array)
        contents_give_up(contents, CONTENTS_UNBUILT);
    else if (size > length || first > length)
        contents_give_up(contents, CONTENTS_DAMAGED);
}

// The fields: the array, the size unless it is the array's, and the first slot unless it is 0.
static void read_array(const Reading *reading) {
    const char *const *fields = reading->fields;
    use_array(reading, fields[2] ? number_of(reading, fields[2]) : 0,
              fields[1] ? number_of(reading, fields[1])
                        : length_of(reading->vm, link_of(reading, fields[0])));
}

static void read_growing_array(const Reading *reading) {
    reading->contents->has_capacity = true;
    reading->contents->capacity = length_of(reading->vm, link_of(reading, reading->fields[0]));
    read_array(reading);
}

static void read_deque(const Reading *reading) {
    uint32_t head = number_of(reading, "head"), tail = number_of(reading, "tail");
    Ref array = link_of(reading, reading->fields[0]);
    uint32_t length = length_of(reading->vm, array);
    // It is full for a moment, before it grows.
    bool is_full = head == tail && head < length && *object_reference(reading->vm, array, head);
    use_array(reading, head, tail - head + (tail < head || is_full ? length : 0));
}

static Element field_element(const Reading *reading, const char *name, uint32_t slot) {
    uint32_t offset = offset_of(object_class(reading->vm, reading->object), name);
    Ref value = load_link(reading->vm, reading->object, offset);
    return (Element){value, .holder = reading->object, .offset = offset, .slot = slot};
}

static void read_fields(const Reading *reading) {
    for (uint32_t i = 0; reading->fields[i]; i++)
        add(reading, field_element(reading, reading->fields[i], i));
}

static void read_one_entry(const Reading *reading) {
    Element element = field_element(reading, reading->fields[1], 0);
    element.key = link_of(reading, reading->fields[0]);
    add(reading, element);
}

static void read_nothing(const Reading *reading) {
    (void)reading;
}

static void read_copies(const Reading *reading) {
    Element element = field_element(reading, "element", 0);
    Walk walk = begin_walk(reading, NULL, NULL, "n");
    for (; element.slot < walk.most - 1 && may_visit(&walk); element.slot++)
        add(reading, element);
    end_walk(&walk);
}

static void read_optional(const Reading *reading) {
    if (link_of(reading, "value"))
        add(reading, field_element(reading, "value", 0));
}

// The field: the letter of the value's type.
static void read_optional_number(const Reading *reading) {
    char type = reading->contents->type = *reading->fields[0];
    if (object_get(reading->vm, reading->object, "isPresent", 'Z'))
        add(reading, (Element){object_get(reading->vm, reading->object, "value", type),
                               .holder = reading->object});
}

// 0 until its class is initialised.
static uint64_t static_value(const Vm *vm, const Class *class, const char *name) {
    const Field *field = class_field(class, name);
    Ref statics = field && field->owner->linked ? vm_class_state(vm, field->owner)->statics : 0;
    return statics ? load_typed(vm, statics + field->offset, field->type) : 0;
}

// What Collectors.partitioningBy gives has a field for each key, and holds no key itself.
static void read_partition(const Reading *reading) {
    static const char *const keys[] = {"FALSE", "TRUE"};
    const Vm *vm = reading->vm;
    const Class *box = NULL;
    for (size_t i = 0; i < vm->classes.count && !box; i++)
        if (text_is(vm->classes.items[i]->name, primitive_of('Z')->box) &&
            !vm->classes.items[i]->statics_of)
            box = vm->classes.items[i];
    for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
        Element element = field_element(reading, reading->fields[i], i);
        element.key = (Ref)static_value(vm, box, keys[i]);
        add(reading, element);
        if (!element.key)
            reading->contents->kind = CONTENTS_NONE;
    }
}

// Set.of and Map.of start from a place, and go in a direction, that each run chooses at random.
static uint64_t immutable_constant(const Reading *reading, const char *name) {
    const Vm *vm = reading->vm;
    Symbol host = object_class(vm, reading->object)->nest_host;
    return static_value(vm, host ? *symbol_class(host) : NULL, name);
}

static void read_one_or_two(const Reading *reading) {
    Element first = field_element(reading, "e0", 0), second = field_element(reading, "e1", 1);
    bool has_second = second.value && second.value != immutable_constant(reading, "EMPTY");
    bool swapped = has_second && reading->contents->kind == CONTENTS_SET &&
                   immutable_constant(reading, "REVERSE");
    add(reading, swapped ? second : first);
    if (has_second)
        add(reading, swapped ? first : second);
}

// An array of keys, each followed by its value in a map, with null for none.
static void add_probed(const Reading *reading, bool is_salted) {
    const Vm *vm = reading->vm;
    Ref table = link_of(reading, reading->fields[0]);
    uint32_t width = reading->contents->kind == CONTENTS_MAP ? 2 : 1;
    uint32_t count = length_of(vm, table) / width;
    uint32_t stride = is_salted && !immutable_constant(reading, "REVERSE") ? count - 1 : 1;
    uint32_t at =
        is_salted ? (uint32_t)(immutable_constant(reading, "SALT32L") * count >> 32) : count - 1;
    Walk walk = begin_walk(reading, NULL, NULL, "size");
    for (uint32_t i = 0; i < count && may_visit(&walk); i++) {
        at = (at + stride) % count;
        Ref key = *object_reference(vm, table, at * width);
        uint32_t offset = array_at(0, at * width + width - 1, sizeof(Ref));
        if (key)
            add(reading, (Element){load_32(vm, table + offset), key, table, offset, key, at});
    }
    end_walk(&walk);
}

static void read_salted(const Reading *reading) {
    add_probed(reading, true);
}

static Ref unmask_null(const Reading *reading, const char *mask, Ref value) {
    const Class *class = object_class(reading->vm, reading->object);
    while (class->from_program)
        class = class->super;
    const Field *field = class_field(class, mask);
    Ref statics = field ? vm_class_state(reading->vm, field->owner)->statics : 0;
    return statics && load_32(reading->vm, statics + field->offset) == value ? 0 : value;
}

static void unmask_keys(const Reading *reading) {
    for (uint32_t i = 0; i < reading->contents->known; i++) {
        Element *element = &reading->contents->elements.items[i];
        if (element->key && object_class(reading->vm, element->key) == reading->vm->known.object)
            element->key = unmask_null(reading, "NULL_KEY", element->key);
    }
}

static void read_identity_map(const Reading *reading) {
    add_probed(reading, false);
    unmask_keys(reading);
}

static void read_weak_map(const Reading *reading) {
    add_buckets(reading, true);
    unmask_keys(reading);
}

static void read_enum_map(const Reading *reading) {
    const Vm *vm = reading->vm;
    Ref keys = link_of(reading, "keyUniverse"), values = link_of(reading, "vals");
    for (uint32_t i = 0; i < length_of(vm, keys) && i < length_of(vm, values); i++) {
        Ref value = *object_reference(vm, values, i);
        if (value)
            add(reading,
                (Element){unmask_null(reading, "NULL", value), *object_reference(vm, keys, i),
                          values, array_at(0, i, sizeof(Ref)), 0, i});
    }
}

static uint64_t word_at(const Vm *vm, Ref words, uint32_t index) {
    bool exists =
        words && object_class(vm, words)->element == 'J' && index < array_length(vm, words);
    return exists ? load_64(vm, array_at(words, index, sizeof(uint64_t))) : 0;
}

static void read_enum_set(const Reading *reading) {
    const Vm *vm = reading->vm;
    Ref universe = link_of(reading, "universe"), words = link_of(reading, "elements");
    uint64_t only_word = object_get(vm, reading->object, "elements", 'J');
    for (uint32_t i = 0; i < length_of(vm, universe); i++)
        if ((words ? word_at(vm, words, i / 64) : only_word) >> i % 64 & 1)
            add(reading, (Element){*object_reference(vm, universe, i), .holder = reading->object,
                                   .slot = i});
}

static void read_bits(const Reading *reading) {
    const Vm *vm = reading->vm;
    Ref words = link_of(reading, "words");
    Walk walk = begin_walk(reading, NULL, NULL, NULL);
    reading->contents->type = 'I';
    for (uint32_t i = 0, count = number_of(reading, "wordsInUse"); i < count && may_visit(&walk);
         i++)
        for (uint64_t word = word_at(vm, words, i); word && may_visit(&walk); word &= word - 1) {
            uint32_t bit = i * 64 + (uint32_t)__builtin_ctzll(word);
            add(reading, (Element){bit, .holder = reading->object, .slot = bit});
        }
    end_walk(&walk);
}

const ContentsClass contents_of_stores[] = {
    {"ArrayList", CONTENTS_SEQUENCE, read_growing_array, {"elementData", "size"}},
    {"Vector", CONTENTS_SEQUENCE, read_growing_array, {"elementData", "elementCount"}},
    {"PriorityQueue", CONTENTS_SEQUENCE, read_array, {"queue", "size"}},
    {"ArrayDeque", CONTENTS_SEQUENCE, read_deque, {"elements"}},
    {"LinkedList", CONTENTS_SEQUENCE, read_chain, {"first", "item", "next", "size"}},
    {"Arrays$ArrayList", CONTENTS_SEQUENCE, read_array, {"a"}},
    {"HashMap", CONTENTS_MAP, read_buckets, {"value", "size"}},
    {"LinkedHashMap", CONTENTS_MAP, read_chain, {"head", "value", "after", "size"}},
    {"TreeMap", CONTENTS_MAP, read_tree, {0}},
    {"Hashtable", CONTENTS_MAP, read_buckets_backwards, {"value", "count"}},
    {"WeakHashMap", CONTENTS_MAP, read_weak_map, {"value", "size"}},
    {"IdentityHashMap", CONTENTS_MAP, read_identity_map, {"table"}},
    {"EnumMap", CONTENTS_MAP, read_enum_map, {0}},
    {"EnumSet", CONTENTS_SET, read_enum_set, {0}},
    {"BitSet", CONTENTS_SET, read_bits, {0}},

    {"ImmutableCollections$List12", CONTENTS_SEQUENCE, read_one_or_two, {0}},
    {"ImmutableCollections$ListN", CONTENTS_SEQUENCE, read_array, {"elements"}},
    {"ImmutableCollections$Set12", CONTENTS_SET, read_one_or_two, {0}},
    {"ImmutableCollections$SetN", CONTENTS_SET, read_salted, {"elements"}},
    {"ImmutableCollections$Map1", CONTENTS_MAP, read_one_entry, {"k0", "v0"}},
    {"ImmutableCollections$MapN", CONTENTS_MAP, read_salted, {"table"}},
    {"Collections$EmptyList", CONTENTS_SEQUENCE, read_nothing, {0}},
    {"Collections$EmptySet", CONTENTS_SET, read_nothing, {0}},
    {"Collections$EmptyMap", CONTENTS_MAP, read_nothing, {0}},
    {"Collections$SingletonList", CONTENTS_SEQUENCE, read_fields, {"element"}},
    {"Collections$SingletonSet", CONTENTS_SET, read_fields, {"element"}},
    {"Collections$SingletonMap", CONTENTS_MAP, read_one_entry, {"k", "v"}},
    {"Collections$CopiesList", CONTENTS_SEQUENCE, read_copies, {0}},
    {"stream/Collectors$Partition", CONTENTS_MAP, read_partition, {"forFalse", "forTrue"}},

    {"concurrent/CopyOnWriteArrayList", CONTENTS_SEQUENCE, read_array, {"array"}},
    {"concurrent/PriorityBlockingQueue", CONTENTS_SEQUENCE, read_array, {"queue", "size"}},
    {"concurrent/ArrayBlockingQueue",
     CONTENTS_SEQUENCE,
     read_array,
     {"items", "count", "takeIndex"}},
    {"concurrent/LinkedBlockingQueue", CONTENTS_SEQUENCE, read_chain, {"head", "item", "next"}},
    {"concurrent/LinkedBlockingDeque", CONTENTS_SEQUENCE, read_chain, {"first", "item", "next"}},
    {"concurrent/ConcurrentLinkedQueue", CONTENTS_SEQUENCE, read_chain, {"head", "item", "next"}},
    {"concurrent/ConcurrentLinkedDeque", CONTENTS_SEQUENCE, read_chain, {"head", "item", "next"}},
    {"concurrent/ConcurrentHashMap", CONTENTS_MAP, read_buckets, {"val"}},
    {"concurrent/ConcurrentSkipListMap", CONTENTS_MAP, read_skip_list, {0}},

    {"HashMap$Node", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"TreeMap$Entry", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"Hashtable$Entry", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"KeyValueHolder", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"AbstractMap$SimpleEntry", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"AbstractMap$SimpleImmutableEntry", CONTENTS_TUPLE, read_fields, {"key", "value"}},
    {"concurrent/ConcurrentHashMap$MapEntry", CONTENTS_TUPLE, read_fields, {"key", "val"}},
    {"Optional", CONTENTS_OPTIONAL, read_optional, {0}},
    {"OptionalInt", CONTENTS_OPTIONAL, read_optional_number, {"I"}},
    {"OptionalLong", CONTENTS_OPTIONAL, read_optional_number, {"J"}},
    {"OptionalDouble", CONTENTS_OPTIONAL, read_optional_number, {"D"}},
    {"concurrent/atomic/AtomicReference", CONTENTS_OPTIONAL, read_optional, {0}},
    {0},
};
