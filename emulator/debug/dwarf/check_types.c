// Keeps the promise of types.h that following a type comes to an end, whatever the file says.
#include "emulator/debug/dwarf/reader.h"
#include "emulator/support/ordered_map.h"

// Those who walk types recurse, so this bounds their stack. Real types nest a tenth as deep.
enum { MAX_HEIGHT = 128 };

typedef struct {
    Reader *reader;
    // A type is walked in two ways: along its declarator to spell it, and through what it holds by
    // value to lay it out.
    bool by_value;
    OrderedMap heights; // By host address; MAX_HEIGHT while a type is being visited.
} Check;

static unsigned visit(Check *check, Type *type, unsigned depth);

// Returns the greater of `height` and the height that the link gives its owner.
static unsigned follow(Check *check, const Type **link, unsigned depth, unsigned height) {
    unsigned below = visit(check, (Type *)*link, depth + 1) + 1;
    if (below < MAX_HEIGHT)
        return below > height ? below : height;
    *link = reader_void_type(check->reader);
    return height;
}

static bool holds_target(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind >= TYPE_TYPEDEF;
}

static uint64_t size_of(const DebugInfo *info, const Type *type) {
    uint64_t size = 0;
    if (!type->target)
        return type->size;
    if (type->kind == TYPE_ARRAY)
        return __builtin_mul_overflow(type->length, type->target->size, &size) ? 0 : size;
    if (holds_target(type))
        return type->target->size;
    if (type->kind == TYPE_FUNCTION)
        return 0;
    if (type->kind == TYPE_MEMBER_POINTER && type->target->kind == TYPE_FUNCTION)
        return 2 * (uint64_t)info->word_size;
    return info->word_size;
}

static unsigned visit(Check *check, Type *type, unsigned depth) {
    const unsigned *known = ordered_map_get(&check->heights, (uintptr_t)type);
    if (known || depth >= MAX_HEIGHT)
        return known ? *known : MAX_HEIGHT;
    *(unsigned *)ordered_map_put(&check->heights, (uintptr_t)type) = MAX_HEIGHT;
    unsigned height = 0;
    if (type->target && (!check->by_value || holds_target(type)))
        height = follow(check, &type->target, depth, height);
    if (check->by_value) {
        for (size_t i = 0; i < type->members.count; i++)
            height = follow(check, &type->members.items[i].type, depth, height);
        type->size = size_of(check->reader->info, type);
    } else if (type->kind == TYPE_FUNCTION) {
        for (size_t i = 0; i < type->parameters.count; i++)
            height = follow(check, &type->parameters.items[i], depth, height);
    }
    return *(unsigned *)ordered_map_put(&check->heights, (uintptr_t)type) = height;
}

static void check_all(Reader *reader, bool by_value) {
    Check check = {reader, by_value, {.record_size = sizeof(unsigned)}};
    for (size_t i = 0; i < reader->info->types.count; i++)
        visit(&check, reader->info->types.items[i], 0);
    ordered_map_clear(&check.heights);
}

void reader_check_types(Reader *reader) {
    check_all(reader, false);
    check_all(reader, true);
}
