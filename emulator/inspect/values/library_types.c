#include "emulator/inspect/values/library_types.h"
#include "emulator/support/basics.h"

enum { MAX_FIELDS = 4 };

typedef struct {
    const char *prefix;
    LibraryKind kind;
    struct {
        const char *real;
        const char *plain;
    } fields[MAX_FIELDS];
} Shape;

static const Shape shapes[] = {
    {"std::__cxx11::basic_string<char,",
     LIBRARY_STRING,
     {{"_M_p", "data"}, {"_M_string_length", "size"}, {"_M_local_buf", "buffer"}}},
    {"std::vector<bool,", LIBRARY_NONE, {{NULL, NULL}}},
    {"std::vector<",
     LIBRARY_VECTOR,
     {{"_M_start", "begin"}, {"_M_finish", "end"}, {"_M_end_of_storage", "capacity end"}}},
    {"std::unique_ptr<", LIBRARY_OTHER, {{"_M_head_impl", "pointer"}}},
    {"std::shared_ptr<", LIBRARY_OTHER, {{"_M_ptr", "pointer"}, {"_M_pi", "control block"}}},
    {"std::weak_ptr<", LIBRARY_OTHER, {{"_M_ptr", "pointer"}, {"_M_pi", "control block"}}},
    {"std::_Sp_counted_ptr_inplace<",
     LIBRARY_OTHER,
     {{"_M_use_count", "use count"}, {"_M_weak_count", "weak count"}, {"_M_storage", "object"}}},
    {"std::_Sp_counted_",
     LIBRARY_OTHER,
     {{"_M_use_count", "use count"}, {"_M_weak_count", "weak count"}}},
};

// Empty members, such as a unique_ptr's deleter, share their name with the one that is meant.
static bool find_member(const Type *type, const char *name, Member *found) {
    type = type_strip(type);
    for (size_t i = 0; i < type->members.count; i++) {
        const Member *member = &type->members.items[i];
        const Type *inner = type_strip(member->type);
        bool is_empty = inner->kind == TYPE_STRUCT && !inner->members.count;
        if (strcmp(member->name, name) == 0 && !is_empty) {
            *found = *member;
            return true;
        }
        if (find_member(inner, name, found)) {
            found->offset += member->offset;
            return true;
        }
    }
    return false;
}

static size_t field_count(const Shape *shape) {
    size_t count = 0;
    while (count < MAX_FIELDS && shape->fields[count].real)
        count++;
    return count;
}

static bool is_struct_named(const Type *type, const char *prefix) {
    return type->kind == TYPE_STRUCT && type->name && starts_with(type->name, prefix);
}

// NULL unless the type has the name and every field, as in the libstdc++ that we ship.
static const Shape *shape_of(const Type *type) {
    type = type_strip(type);
    if (!is_struct_named(type, "std::"))
        return NULL;
    for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        if (!starts_with(type->name, shape->prefix))
            continue;
        Member member;
        for (size_t i = 0; i < field_count(shape); i++)
            if (!find_member(type, shape->fields[i].real, &member))
                return NULL;
        return shape;
    }
    return NULL;
}

LibraryKind library_type_kind(const Type *type) {
    const Shape *shape = shape_of(type);
    return shape ? shape->kind : LIBRARY_NONE;
}

size_t library_type_member_count(const Type *type) {
    const Shape *shape = shape_of(type);
    return shape ? field_count(shape) : 0;
}

Member library_type_member(const Type *type, size_t index) {
    const Shape *shape = shape_of(type);
    Member member = {0};
    find_member(type, shape->fields[index].real, &member);
    member.name = shape->fields[index].plain;
    // make_shared keeps its object in raw bytes, whose template argument is the object's type.
    const Type *held = type_strip(member.type);
    if (is_struct_named(held, "__gnu_cxx::__aligned_buffer<") && held->parameters.count)
        member.type = held->parameters.items[0];
    return member;
}

bool library_type_is_node_links(const Type *type) {
    type = type_strip(type);
    return is_struct_named(type, "std::") && !strchr(type->name, '<') &&
           strstr(type->name, "_node_base");
}
