// The shapes of libstdc++'s containers, smart pointers and iterators. A table gives the words of
// each; a function beside it adds what they do not tell, such as the type of a node.
#include "emulator/inspect/containers/shaping.h"
#include "emulator/support/basics.h"

typedef struct {
    const char *path;
    const char *name;
} Word;

static const Type *parameter(const Type *type, size_t index) {
    type = type_strip(type);
    return index < type->parameters.count ? type->parameters.items[index] : NULL;
}

static bool is_named(const Type *type, const char *prefix) {
    type = type_strip(type);
    return type->name && starts_with(type->name, prefix);
}

static const Type *pointee_of(const Shape *shape, size_t index) {
    const Type *pointer = type_strip(shape->members.items[index].type);
    return pointer->kind == TYPE_POINTER ? pointer->target : NULL;
}

// The number that ends a name such as "std::bitset<12>".
static uint64_t last_argument(const Type *type) {
    const char *start = type->name + strlen(type->name);
    while (start > type->name && !strchr("< ", start[-1]))
        start--;
    return strtoull(start, NULL, 10);
}

// ---- Sequences in one piece

static bool finish_buffer(Shape *shape, const Type *type) {
    const Type *declared = parameter(type, 0);
    shape->element = pointee_of(shape, 0);
    if (!shape->element || !shape->element->size)
        return false;
    if (declared && declared->size == shape->element->size)
        shape->element = declared;
    return true;
}

static bool finish_text(Shape *shape, const Type *type) {
    return finish_buffer(shape, type) && shape->element->size <= sizeof(uint32_t);
}

static bool finish_span(Shape *shape, const Type *type) {
    Member size;
    if (shaping_find(type, "_M_extent_value", &size))
        shaping_add(shape, "size", size.type, size.offset);
    else
        shape->length = last_argument(type);
    return finish_buffer(shape, type);
}

static bool finish_bits(Shape *shape, const Type *type) {
    bool is_set = shape->form == FORM_BITSET;
    shape->element =
        shaping_new_type(shape, (Type){.kind = TYPE_BASE,
                                       .name = is_set ? "bit" : "bool",
                                       .size = 1,
                                       .encoding = is_set ? ENCODING_UNSIGNED : ENCODING_BOOLEAN});
    if (!is_set)
        return pointee_of(shape, 0) != NULL;
    Member words;
    if (shaping_find(type, "_M_w", &words))
        shaping_add(shape, "words", words.type, words.offset);
    shape->length = last_argument(type);
    return shape->length / 8 <= type->size;
}

static bool finish_array(Shape *shape, const Type *type) {
    Member elements;
    if (!shaping_find(type, "_M_elems", &elements))
        return false;
    const Type *array = type_strip(elements.type);
    if (array->kind != TYPE_ARRAY)
        return true;
    shaping_add(shape, "elements", array, elements.offset);
    shape->element = array->target;
    shape->length = array->target->size ? array->size / array->target->size : 0;
    return true;
}

static bool finish_deque(Shape *shape, const Type *type) {
    shape->element = parameter(type, 0);
    return shape->element && shape->element->size && pointee_of(shape, 0);
}

// ---- Containers of nodes, and their iterators

// Makes the first `count` words point at nodes.
static bool link_nodes(Shape *shape, NodeKind kind, size_t count) {
    uint64_t word = shape->members.items[0].type->size;
    if (!shape->element || !shape->element->size || !pointee_of(shape, 0))
        return false;
    shape->node = shaping_node(shape, kind, shape->key, shape->element, word);
    const Type *link = shaping_pointer(shape, shape->node, word);
    for (size_t i = 0; i < count; i++)
        shape->members.items[i].type = link;
    return true;
}

static bool finish_list(Shape *shape, const Type *type) {
    shape->element = parameter(type, 0);
    return shape->form == FORM_LIST ? link_nodes(shape, NODE_LIST, 2)
                                    : link_nodes(shape, NODE_FORWARD, 1);
}

static void take_key_and_element(Shape *shape, const Type *type) {
    shape->is_set = !strstr(shape->name, "map");
    shape->key = shape->is_set ? NULL : parameter(type, 0);
    shape->element = parameter(type, !shape->is_set);
}

static bool finish_tree(Shape *shape, const Type *type) {
    take_key_and_element(shape, type);
    return link_nodes(shape, NODE_TREE, 3);
}

static bool finish_hash_table(Shape *shape, const Type *type) {
    static const char traits[] = "_Hashtable_traits<";
    Member table;
    if (!shaping_find(type, "_M_h", &table) || !type_strip(table.type)->name)
        return false;
    // The last traits in the name are its own; earlier ones are those of its elements.
    bool keeps_hashes = false;
    for (const char *at = type_strip(table.type)->name; (at = strstr(at, traits)); at++)
        keeps_hashes = starts_with(at + strlen(traits), "true");
    take_key_and_element(shape, type);
    if (!link_nodes(shape, keeps_hashes ? NODE_HASHED : NODE_FORWARD, 1))
        return false;
    const Type *link = shape->members.items[0].type;
    shape->members.items[2].type = shaping_pointer(shape, link, link->size);
    shape->members.items[4].type = link;
    return true;
}

static bool finish_node_iterator(Shape *shape, const Type *type) {
    bool is_tree = is_named(type, "std::_Rb_tree");
    bool is_hash = is_named(type, "std::__detail::");
    const Type *held = parameter(type, 0);
    // gcc leaves out the parameters of some instances, but never those of a hash table's base.
    if (is_hash && type->members.count && parameter(type->members.items[0].type, 0))
        held = parameter(type->members.items[0].type, 0);
    bool is_entry = (is_tree || is_hash) && held && is_named(held, "std::pair<") &&
                    parameter(held, 1) && parameter(held, 0)->kind == TYPE_CONST;
    shape->key = is_entry ? parameter(held, 0)->target : NULL;
    shape->element = is_entry ? parameter(held, 1) : held;
    const char *last = strrchr(type->name, ' ');
    NodeKind kind = is_tree                                         ? NODE_TREE
                    : is_named(type, "std::_List")                  ? NODE_LIST
                    : is_hash && last && starts_with(last, " true") ? NODE_HASHED
                                                                    : NODE_FORWARD;
    return link_nodes(shape, kind, 1);
}

static bool finish_pointer(Shape *shape, const Type *type) {
    (void)type;
    return pointee_of(shape, 0) != NULL;
}

// ---- Wrappers, which have the form and the words of their only member

static bool take_over(Shape *shape, Form lowest, Form highest) {
    Member wrapped = shape->members.items[--shape->members.count];
    const Shape *inner = shape_of(wrapped.type);
    if (!inner || inner->form < lowest || inner->form > highest)
        return false;
    for (size_t i = 0; i < inner->members.count; i++) {
        const Member *word = &inner->members.items[i];
        shaping_add(shape, word->name, word->type, wrapped.offset + word->offset);
    }
    shape->form = inner->form;
    shape->element = inner->element;
    shape->node = inner->node;
    shape->is_reversed = inner->is_reversed;
    return true;
}

static bool finish_adapter(Shape *shape, const Type *type) {
    (void)type;
    shape->is_adapter = true;
    return take_over(shape, FORM_VECTOR, FORM_LIST);
}

static bool finish_wrapped_iterator(Shape *shape, const Type *type) {
    bool is_iterator = pointee_of(shape, 0) || take_over(shape, FORM_ITERATOR, FORM_BIT_ITERATOR);
    shape->is_reversed ^= is_named(type, "std::reverse_iterator<");
    return is_iterator;
}

// ---- Tuples and their like

// Each level of a tuple holds one element, and inherits the level with the rest.
static void add_tuple_elements(Shape *shape, const Type *level, uint64_t offset) {
    while (level) {
        const Type *type = type_strip(level);
        uint64_t start = offset;
        level = NULL;
        for (size_t i = 0; i < type->members.count; i++) {
            const Member *part = &type->members.items[i];
            Member head;
            if (is_named(part->type, "std::_Tuple_impl<")) {
                level = part->type;
                offset = start + part->offset;
            } else if (shaping_find(part->type, "_M_head_impl", &head)) {
                const char *name =
                    shaping_keep(shape, memory_format("[%zu]", shape->members.count));
                shaping_add(shape, name, head.type, start + part->offset + head.offset);
            }
        }
    }
}

static bool finish_tuple(Shape *shape, const Type *type) {
    add_tuple_elements(shape, type, 0);
    return !type->is_incomplete;
}

static bool finish_unique_pointer(Shape *shape, const Type *type) {
    (void)type;
    Member tuple = shape->members.items[--shape->members.count];
    add_tuple_elements(shape, tuple.type, tuple.offset);
    if (shape->members.count != 2)
        return false;
    shape->members.items[0].name = "pointer";
    shape->members.items[1].name = "deleter";
    // A deleter without state takes no room.
    if (tuple.type->size == shape->members.items[0].type->size)
        shape->members.count--;
    return finish_pointer(shape, type);
}

static bool finish_variant(Shape *shape, const Type *type) {
    Member index = shape->members.items[1];
    Member rest = shape->members.items[0];
    shape->members.count = 0;
    for (Member first; shaping_find(rest.type, "_M_first", &first);) {
        const Type *held = parameter(first.type, 0);
        uint64_t offset = rest.offset;
        if (!held || held->size >= type->size || !shaping_find(rest.type, "_M_rest", &rest))
            return false;
        rest.offset += offset;
        const char *name = shaping_keep(shape, memory_format("[%zu]", shape->members.count));
        shaping_add(shape, name, held, offset + first.offset);
    }
    VECTOR_PUSH(&shape->members, index);
    return true;
}

// make_shared keeps its object in raw bytes, whose template argument is the object's type.
static bool finish_control(Shape *shape, const Type *type) {
    Member held;
    Member counts[] = {shape->members.items[0], shape->members.items[1]};
    const Type *nothing = shaping_new_type(shape, (Type){.kind = TYPE_VOID});
    shape->members.count = 0;
    shaping_add(shape, "vtable", shaping_pointer(shape, nothing, counts[0].offset), 0);
    shape->members.items[0].is_artificial = true;
    VECTOR_APPEND(&shape->members, counts, COUNT_OF(counts));
    if (shaping_find(type, "_M_storage", &held) && parameter(held.type, 0) &&
        parameter(held.type, 0)->size < type->size) {
        shape->element = parameter(held.type, 0);
        shaping_add(shape, "object", shape->element, held.offset);
    }
    return true;
}

// ---- The table

static const Word string_words[] = {
    {"_M_p", "data"}, {"_M_string_length", "size"}, {"_M_local_buf", "buffer"}, {0}};
static const Word view_words[] = {{"_M_str", "data"}, {"_M_len", "size"}, {0}};
static const Word initializer_words[] = {{"_M_array", "data"}, {"_M_len", "size"}, {0}};
static const Word valarray_words[] = {{"_M_data", "data"}, {"_M_size", "size"}, {0}};
static const Word span_words[] = {{"_M_ptr", "data"}, {0}};
static const Word vector_words[] = {
    {"_M_start", "begin"}, {"_M_finish", "end"}, {"_M_end_of_storage", "capacity end"}, {0}};
static const Word bit_vector_words[] = {{"_M_start._M_p", "begin"},
                                        {"_M_finish._M_p", "end"},
                                        {"_M_end_of_storage", "capacity end"},
                                        {"_M_finish._M_offset", "end bit"},
                                        {0}};
static const Word deque_words[] = {{"_M_map", "blocks"},
                                   {"_M_map_size", "block count"},
                                   {"_M_start._M_cur", "begin"},
                                   {"_M_start._M_node", "first block"},
                                   {"_M_finish._M_cur", "end"},
                                   {"_M_finish._M_node", "last block"},
                                   {0}};
static const Word list_words[] = {
    {"_M_next", "first"}, {"_M_prev", "last"}, {"_M_size", "size"}, {0}};
static const Word forward_words[] = {{"_M_next", "first"}, {0}};
static const Word tree_words[] = {{"_M_header._M_parent", "root"},
                                  {"_M_header._M_left", "first"},
                                  {"_M_header._M_right", "last"},
                                  {"_M_node_count", "size"},
                                  {0}};
static const Word hash_words[] = {{"_M_before_begin._M_nxt", "first"},
                                  {"_M_element_count", "size"},
                                  {"_M_buckets", "buckets"},
                                  {"_M_bucket_count", "bucket count"},
                                  {"_M_single_bucket", "only bucket"},
                                  {"_M_max_load_factor", "max load factor"},
                                  {0}};
static const Word adapter_words[] = {{"c", ""}, {0}};
static const Word pair_words[] = {{"first", "first"}, {"second", "second"}, {0}};
static const Word optional_words[] = {{"_M_value", "value"}, {"_M_engaged", "has value"}, {0}};
static const Word variant_words[] = {{"_M_u", ""}, {"_M_index", "index"}, {0}};
static const Word unique_words[] = {{"_M_t._M_t", ""}, {0}};
static const Word wrapper_words[] = {{"_M_data", "pointer"}, {0}};
static const Word shared_words[] = {{"_M_ptr", "pointer"}, {"_M_pi", "control block"}, {0}};
static const Word control_words[] = {
    {"_M_use_count", "use count"}, {"_M_weak_count", "weak count"}, {0}};
static const Word current_words[] = {{"_M_current", "pointer"}, {0}};
static const Word reverse_words[] = {{"current", "pointer"}, {0}};
static const Word node_words[] = {{"_M_node", "pointer"}, {0}};
static const Word cursor_words[] = {{"_M_cur", "pointer"}, {0}};
static const Word deque_cursor_words[] = {{"_M_cur", "pointer"},
                                          {"_M_first", "block begin"},
                                          {"_M_last", "block end"},
                                          {"_M_node", "block"},
                                          {0}};
static const Word bit_words[] = {{"_M_p", "pointer"}, {"_M_offset", "bit"}, {0}};
static const Word mask_words[] = {{"_M_p", "pointer"}, {"_M_mask", "mask"}, {0}};
static const Word no_words[] = {{0}};

typedef struct {
    const char *prefix;
    Form form;
    const Word *words;
    bool (*finish)(Shape *shape, const Type *type);
} Recipe;

// The first that fits a name is taken.
static const Recipe recipes[] = {
    {"std::__cxx11::basic_string<", FORM_STRING, string_words, finish_text},
    {"std::basic_string_view<", FORM_STRING_VIEW, view_words, finish_text},
    {"std::initializer_list<", FORM_SPAN, initializer_words, finish_buffer},
    {"std::span<", FORM_SPAN, span_words, finish_span},
    {"std::valarray<", FORM_VALARRAY, valarray_words, finish_buffer},
    {"std::vector<bool,", FORM_BIT_VECTOR, bit_vector_words, finish_bits},
    {"std::vector<", FORM_VECTOR, vector_words, finish_buffer},
    {"std::deque<", FORM_DEQUE, deque_words, finish_deque},
    {"std::__cxx11::list<", FORM_LIST, list_words, finish_list},
    {"std::forward_list<", FORM_FORWARD_LIST, forward_words, finish_list},
    {"std::map<", FORM_TREE, tree_words, finish_tree},
    {"std::multimap<", FORM_TREE, tree_words, finish_tree},
    {"std::set<", FORM_TREE, tree_words, finish_tree},
    {"std::multiset<", FORM_TREE, tree_words, finish_tree},
    {"std::unordered_", FORM_HASH_TABLE, hash_words, finish_hash_table},
    {"std::stack<", FORM_OPAQUE, adapter_words, finish_adapter},
    {"std::queue<", FORM_OPAQUE, adapter_words, finish_adapter},
    {"std::priority_queue<", FORM_OPAQUE, adapter_words, finish_adapter},
    {"std::array<", FORM_ARRAY, no_words, finish_array},
    {"std::bitset<", FORM_BITSET, no_words, finish_bits},
    {"std::pair<", FORM_TUPLE, pair_words, NULL},
    {"std::tuple<", FORM_TUPLE, no_words, finish_tuple},
    {"std::optional<", FORM_OPTIONAL, optional_words, NULL},
    {"std::variant<", FORM_VARIANT, variant_words, finish_variant},
    {"std::unique_ptr<", FORM_POINTER, unique_words, finish_unique_pointer},
    {"std::reference_wrapper<", FORM_POINTER, wrapper_words, finish_pointer},
    {"std::shared_ptr<", FORM_SHARED_POINTER, shared_words, finish_pointer},
    {"std::weak_ptr<", FORM_SHARED_POINTER, shared_words, finish_pointer},
    {"std::_Sp_counted_", FORM_CONTROL, control_words, finish_control},
    {"__gnu_cxx::__normal_iterator<", FORM_ITERATOR, current_words, finish_pointer},
    {"std::move_iterator<", FORM_ITERATOR, current_words, finish_wrapped_iterator},
    {"std::reverse_iterator<", FORM_ITERATOR, reverse_words, finish_wrapped_iterator},
    {"std::_Deque_iterator<", FORM_ITERATOR, deque_cursor_words, finish_pointer},
    {"std::_List_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::_List_const_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::_Fwd_list_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::_Fwd_list_const_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::_Rb_tree_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::_Rb_tree_const_iterator<", FORM_ITERATOR, node_words, finish_node_iterator},
    {"std::__detail::_Node_iterator<", FORM_ITERATOR, cursor_words, finish_node_iterator},
    {"std::__detail::_Node_const_iterator<", FORM_ITERATOR, cursor_words, finish_node_iterator},
    {"std::_Bit_iterator", FORM_BIT_ITERATOR, bit_words, finish_pointer},
    {"std::_Bit_const_iterator", FORM_BIT_ITERATOR, bit_words, finish_pointer},
    {"std::_Bit_reference", FORM_BIT_REFERENCE, mask_words, finish_pointer},
};

// A class inside a container, such as map<K, V>::value_compare, begins with the same name.
static bool is_nested_class(const char *name) {
    unsigned depth = 0;
    for (; *name; name++) {
        depth += (*name == '<') - (*name == '>');
        if (!depth && starts_with(name, ">::"))
            return true;
    }
    return false;
}

bool shaping_container(Shape *shape, const Type *type) {
    const Recipe *recipe = recipes;
    while (recipe < recipes + COUNT_OF(recipes) && !starts_with(type->name, recipe->prefix))
        recipe++;
    if (recipe == recipes + COUNT_OF(recipes) || is_nested_class(type->name))
        return false;
    for (const Word *word = recipe->words; word->path; word++) {
        Member member;
        if (!shaping_find(type, word->path, &member))
            return false;
        shaping_add(shape, word->name, member.type, member.offset);
    }
    shape->form = recipe->form;
    return !recipe->finish || recipe->finish(shape, type);
}
