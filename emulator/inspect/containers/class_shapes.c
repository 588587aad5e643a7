// The shapes of the program's own structs, unions, classes and lambdas.
#include "emulator/inspect/containers/shaping.h"
#include "emulator/support/basics.h"

// A derived class may put its fields in its base's tail padding, so a base ends with its data.
static uint64_t member_end(const Member *member) {
    const Shape *base = member->is_base_class ? shape_of(member->type) : NULL;
    if (member->bit_size)
        return member->offset + (member->bit_offset + member->bit_size + 7) / 8;
    return member->offset + (base ? base->base_size : member->type->size);
}

// The compiler moves a vtable pointer, or the first base that has one, to the front.
static void add_in_address_order(Shape *shape, Member member) {
    VECTOR_PUSH(&shape->members, member);
    Member *at = &VECTOR_LAST(&shape->members);
    bool may_move = member.is_base_class || member.is_artificial;
    for (; may_move && at > shape->members.items && at[-1].offset > member.offset; at--)
        at[0] = at[-1];
    *at = member;
}

static bool is_only_vtable_pointer(const Type *type, unsigned *visits) {
    type = type_strip(type);
    for (size_t i = 0; i < type->members.count; i++) {
        const Member *member = &type->members.items[i];
        bool is_bare =
            member->is_artificial || member->is_virtual ||
            (member->is_base_class && !member->offset && ++*visits < SHAPING_MAX_VISITS &&
             is_only_vtable_pointer(member->type, visits));
        if (!is_bare)
            return false;
    }
    return true;
}

typedef struct {
    Shape *shape;
    size_t first; // The index of the first virtual base among the members.
    uint64_t end; // Of what has been laid out.
    unsigned visits;
} Layout;

static bool has_virtual_base(const Layout *layout, const Type *type) {
    for (size_t i = layout->first; i < layout->shape->members.count; i++)
        if (type_equal(type_strip(layout->shape->members.items[i].type), type_strip(type)))
            return true;
    return false;
}

// As the ABI does: after all else, but an interface shares the vtable pointer of what inherits it.
static uint64_t place_virtual_base(Layout *layout, const Member *base, bool is_interface,
                                   uint64_t heir) {
    const Shape *shape = shape_of(base->type);
    if (!shape || is_interface)
        return heir;
    uint64_t offset = shaping_align(layout->end, shape_alignment(base->type));
    layout->end = offset + shape->base_size;
    return offset;
}

// `type` is a part of the object, which lies where `where` says.
static void add_virtual_bases(Layout *layout, const Type *type, VirtualBase where) {
    Shape *shape = layout->shape;
    type = type_strip(type);
    for (size_t i = 0; i < type->members.count; i++) {
        Member base = type->members.items[i];
        if (!base.is_base_class || ++layout->visits > SHAPING_MAX_VISITS ||
            (base.is_virtual && has_virtual_base(layout, base.type)))
            continue;
        VirtualBase inner = {where.pointer_offset + base.offset, .via = where.via};
        if (base.is_virtual) {
            uint64_t start = where.via == SIZE_MAX ? 0 : shape->members.items[where.via].offset;
            inner = (VirtualBase){.via = shape->members.count};
            where.slot = base.offset;
            where.is_interface = is_only_vtable_pointer(base.type, &layout->visits);
            base.offset =
                place_virtual_base(layout, &base, where.is_interface, start + where.pointer_offset);
            VECTOR_PUSH(&shape->virtual_bases, where);
            VECTOR_PUSH(&shape->members, base);
        }
        add_virtual_bases(layout, base.type, inner);
    }
}

static Member with_plain_name(Shape *shape, const Type *type, Member member) {
    if (type->is_lambda && starts_with(member.name, "__")) {
        member.name += strlen("__");
        member.is_artificial = false;
    } else if (member.is_base_class && type_strip(member.type)->name) {
        member.name = shaping_keep(shape, memory_copy_string(type_plain_name(member.type)));
    }
    return member;
}

void shaping_class(Shape *shape, const Type *type) {
    Layout layout = {.shape = shape};
    for (size_t i = 0; i < type->members.count; i++) {
        const Member *member = &type->members.items[i];
        if (member->is_virtual)
            continue;
        add_in_address_order(shape, with_plain_name(shape, type, *member));
        layout.end = member_end(member) > layout.end ? member_end(member) : layout.end;
    }
    if (!type->is_incomplete)
        shape->base_size = smaller(layout.end, type->size);
    layout.first = shape->members.count;
    add_virtual_bases(&layout, type, (VirtualBase){.via = SIZE_MAX});
    // A class that has nothing of its own still holds the vtable pointer of an interface.
    if (!shape->base_size && shape->virtual_bases.count)
        shape->base_size = smaller(shape_alignment(type), type->size);
}
