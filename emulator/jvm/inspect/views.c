// The containers that show another's elements: wrappers, key sets, sublists and ranges.
#include "emulator/jvm/inspect/contents.h"
#include "emulator/jvm/runtime/frames.h"
#include "emulator/support/basics.h"

// The field: what it leads to. False if that has no elements to show.
static bool read_inner(const Reading *reading) {
    Contents *contents = reading->contents;
    contents_read_through(reading, object_link(reading->vm, reading->object, reading->fields[0]));
    contents->has_capacity = false;
    return contents->kind && !contents->state;
}

static void read_same(const Reading *reading) {
    read_inner(reading);
}

static void read_as_set(const Reading *reading) {
    if (read_inner(reading))
        reading->contents->kind = CONTENTS_SET;
}

static void read_keys(const Reading *reading) {
    Contents *contents = reading->contents;
    read_as_set(reading);
    for (size_t i = 0; i < contents->elements.count; i++) {
        contents->elements.items[i].value = contents->elements.items[i].key;
        contents->elements.items[i].offset = 0;
    }
}

static void read_values(const Reading *reading) {
    if (read_inner(reading))
        reading->contents->kind = CONTENTS_SEQUENCE;
}

static void keep_range(Contents *contents, uint32_t from, uint32_t count) {
    uint32_t skipped = (uint32_t)smaller(from, contents->known);
    contents->is_partial = true;
    contents->size = count;
    contents->known = (uint32_t)smaller(count, contents->known - skipped);
    contents->first += skipped;
    if (contents->array || !contents->known)
        return;
    Element *elements = contents->elements.items;
    memmove(elements, elements + skipped, contents->known * sizeof *elements);
    contents->elements.count = contents->known;
}

static void read_sublist(const Reading *reading) {
    uint32_t offset = object_number(reading->vm, reading->object, "offset");
    uint32_t size = object_number(reading->vm, reading->object, "size");
    if (!read_inner(reading))
        return;
    if ((uint64_t)offset + size > reading->contents->size)
        contents_give_up(reading->contents, CONTENTS_DAMAGED);
    else
        keep_range(reading->contents, offset, size);
}

static int compare_strings(StringView a, StringView b) {
    for (uint32_t i = 0; i < a.length && i < b.length; i++)
        if (string_at(a, i) != string_at(b, i))
            return string_at(a, i) - string_at(b, i);
    return (int)a.length - (int)b.length;
}

// The bits of a float or double, as a number that sorts as their compareTo does.
static int64_t real_rank(int64_t bits) {
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static bool rank_of(const Vm *vm, Ref key, int64_t *rank) {
    const Class *class = object_class(vm, key);
    if (class->flags & ACC_ENUM) {
        *rank = object_number(vm, key, "ordinal");
        return true;
    }
    for (const Primitive *primitive = primitives; primitive->size; primitive++) {
        if (!text_is(class->name, primitive->box))
            continue;
        char type = primitive->letter;
        uint64_t bits = object_get(vm, key, "value", type);
        *rank = descriptor_slots(type) == 2 ? (int64_t)bits : (int32_t)bits;
        *rank = type == 'F' || type == 'D' ? real_rank(*rank) : *rank;
        return true;
    }
    return false;
}

// False if only running the keys' own code could tell.
static bool compare_keys(const Vm *vm, Ref a, Ref b, int *order) {
    int64_t left, right;
    if (a && b && object_class(vm, a) == vm->known.string)
        *order = compare_strings(string_view(vm, a), string_view(vm, b));
    else if (a && b && rank_of(vm, a, &left) && rank_of(vm, b, &right))
        *order = (left > right) - (left < right);
    else
        return false;
    return true;
}

// Counts the keys below a bound, or up to and with it. False if that cannot be told.
static bool count_below(const Reading *reading, const char *field, bool with, uint32_t *count) {
    const Vm *vm = reading->vm;
    const Contents *contents = reading->contents;
    Ref bound = object_link(vm, reading->object, field);
    for (*count = 0; *count < contents->known; ++*count)
        if (contents->elements.items[*count].key == bound) {
            *count += with;
            return true;
        }
    if (object_link(vm, contents->base, "comparator"))
        return false;
    for (*count = 0; *count < contents->known; ++*count) {
        int order;
        if (!compare_keys(vm, contents->elements.items[*count].key, bound, &order))
            return false;
        if (order >= with)
            break;
    }
    return true;
}

static bool flag_of(const Reading *reading, const char *field) {
    return object_get(reading->vm, reading->object, field, 'Z');
}

static void read_range(const Reading *reading) {
    Contents *contents = reading->contents;
    if (!read_inner(reading))
        return;
    uint32_t from = 0, end = contents->known;
    if (contents->known == contents->size &&
        (flag_of(reading, "fromStart") ||
         count_below(reading, "lo", !flag_of(reading, "loInclusive"), &from)) &&
        (flag_of(reading, "toEnd") ||
         count_below(reading, "hi", flag_of(reading, "hiInclusive"), &end)))
        keep_range(contents, from, end > from ? end - from : 0);
    else
        contents->kind = CONTENTS_NONE;
}

static void read_descending_range(const Reading *reading) {
    read_range(reading);
    Element *elements = reading->contents->elements.items;
    for (uint32_t low = 0, high = reading->contents->known; low + 1 < high; low++, high--) {
        Element swapped = elements[low];
        elements[low] = elements[high - 1];
        elements[high - 1] = swapped;
    }
}

// An entry of an EnumMap is its iterator's map, and an index.
static void read_enum_entry(const Reading *reading) {
    const Vm *vm = reading->vm;
    Contents *contents = reading->contents;
    Ref map = object_link(vm, object_link(vm, reading->object, "this$1"), "this$0");
    Contents entries = contents_read(reading->reader, map);
    for (uint32_t i = 0; i < entries.known; i++) {
        Element entry = contents_at(vm, &entries, i);
        if (entry.slot != object_number(vm, reading->object, "index"))
            continue;
        VECTOR_PUSH(&contents->elements, (Element){entry.key, .holder = reading->object});
        VECTOR_PUSH(&contents->elements,
                    (Element){entry.value, 0, entry.holder, entry.offset, 0, 1});
    }
    contents->size = contents->known = (uint32_t)contents->elements.count;
    contents_free(&entries);
}

// A kind here is the one to give while there is nothing to lead to.
const ContentsClass contents_of_views[] = {
    {"HashSet", CONTENTS_SET, read_keys, {"map"}},
    {"TreeSet", CONTENTS_SET, read_keys, {"m"}},
    {"Properties", CONTENTS_MAP, read_same, {"map"}},
    {"concurrent/ConcurrentSkipListSet", CONTENTS_SET, read_keys, {"m"}},
    {"concurrent/CopyOnWriteArraySet", CONTENTS_SET, read_as_set, {"al"}},

    {"Collections$UnmodifiableCollection", CONTENTS_SEQUENCE, read_same, {"c"}},
    {"Collections$SynchronizedCollection", CONTENTS_SEQUENCE, read_same, {"c"}},
    {"Collections$CheckedCollection", CONTENTS_SEQUENCE, read_same, {"c"}},
    {"Collections$UnmodifiableMap", CONTENTS_MAP, read_same, {"m"}},
    {"Collections$SynchronizedMap", CONTENTS_MAP, read_same, {"m"}},
    {"Collections$CheckedMap", CONTENTS_MAP, read_same, {"m"}},
    {"Collections$SetFromMap", CONTENTS_SET, read_keys, {"m"}},
    {"Collections$AsLIFOQueue", CONTENTS_SEQUENCE, read_same, {"q"}},
    {"Collections$UnmodifiableMap$UnmodifiableEntrySet$UnmodifiableEntry",
     CONTENTS_TUPLE,
     read_same,
     {"e"}},
    {"EnumMap$EntryIterator$Entry", CONTENTS_TUPLE, read_enum_entry, {0}},

    {"ArrayList$SubList", CONTENTS_SEQUENCE, read_sublist, {"root"}},
    {"AbstractList$SubList", CONTENTS_SEQUENCE, read_sublist, {"root"}},
    {"ImmutableCollections$SubList", CONTENTS_SEQUENCE, read_sublist, {"root"}},
    {"TreeMap$AscendingSubMap", CONTENTS_MAP, read_range, {"m"}},
    {"TreeMap$DescendingSubMap", CONTENTS_MAP, read_descending_range, {"m"}},

    {"AbstractMap$1", CONTENTS_SET, read_keys, {"this$0"}},
    {"HashMap$KeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"LinkedHashMap$LinkedKeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"TreeMap$KeySet", CONTENTS_SET, read_keys, {"m"}},
    {"EnumMap$KeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"Hashtable$KeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"IdentityHashMap$KeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"WeakHashMap$KeySet", CONTENTS_SET, read_keys, {"this$0"}},
    {"concurrent/ConcurrentHashMap$KeySetView", CONTENTS_SET, read_keys, {"map"}},
    {"concurrent/ConcurrentSkipListMap$KeySet", CONTENTS_SET, read_keys, {"m"}},

    {"AbstractMap$2", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"HashMap$Values", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"LinkedHashMap$LinkedValues", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"TreeMap$Values", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"EnumMap$Values", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"Hashtable$ValueCollection", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"IdentityHashMap$Values", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"WeakHashMap$Values", CONTENTS_SEQUENCE, read_values, {"this$0"}},
    {"concurrent/ConcurrentHashMap$ValuesView", CONTENTS_SEQUENCE, read_values, {"map"}},
    {"concurrent/ConcurrentSkipListMap$Values", CONTENTS_SEQUENCE, read_values, {"m"}},

    {"HashMap$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"LinkedHashMap$LinkedEntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"TreeMap$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"TreeMap$NavigableSubMap$EntrySetView", CONTENTS_MAP, read_same, {"this$0"}},
    {"EnumMap$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"Hashtable$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"IdentityHashMap$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"WeakHashMap$EntrySet", CONTENTS_MAP, read_same, {"this$0"}},
    {"ImmutableCollections$MapN$1", CONTENTS_MAP, read_same, {"this$0"}},
    {"concurrent/ConcurrentHashMap$EntrySetView", CONTENTS_MAP, read_same, {"map"}},
    {"concurrent/ConcurrentSkipListMap$EntrySet", CONTENTS_MAP, read_same, {"m"}},
    {0},
};
