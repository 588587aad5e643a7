#include "emulator/inspect/links.h"

#include "emulator/support/basics.h"

// More than any hierarchy that people write; it bounds the search through a damaged one.
enum { MAX_BASES = 64 };

// Returns NULL for a type that is no kind of pointer.
static const Type *declared_target(const Type *type) {
    static const char *const smart[] = {"std::unique_ptr<", "std::shared_ptr<", "std::weak_ptr<"};
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
        return type->target;
    if (type->kind != TYPE_STRUCT || !type->name || !type->parameters.count)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(smart); i++)
        if (starts_with(type->name, smart[i]))
            return type->parameters.items[0];
    return NULL;
}

static bool is_kind_of(const Type *record, const Type *wanted, unsigned *visits) {
    record = type_strip(record);
    if (type_equal(record, wanted))
        return true;
    for (size_t i = 0; i < record->members.count; i++) {
        const Member *member = &record->members.items[i];
        if (member->is_base_class && ++*visits <= MAX_BASES &&
            is_kind_of(member->type, wanted, visits))
            return true;
    }
    return false;
}

bool links_is_link(const Type *type, const Enclosure *enclosure) {
    const Type *target = enclosure ? declared_target(type_strip(type)) : NULL;
    for (; target && enclosure; enclosure = enclosure->outer) {
        unsigned visits = 0;
        if (is_kind_of(enclosure->record, type_strip(target), &visits))
            return true;
    }
    return false;
}
