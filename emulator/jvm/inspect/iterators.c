// Where the library's iterators stand.
#include "emulator/jvm/heap/collector.h"
#include "emulator/jvm/inspect/contents.h"

enum { MAX_WRAPPERS = 16 };

// What an iterator's field says of the next element.
typedef enum {
    BY_INDEX,
    BY_REMAINING,
    BY_UNSEEN_BITS,
    BY_NODE,
    BY_SLOT,        // It is in that slot, or the first that is used after it.
    BY_RING_SLOT,   // It is in that slot, if any remain.
    BY_INDEX_AFTER, // The field is an iterator that runs the other way.
    BY_ITERATOR,
} Cursor;

typedef struct {
    const char *name, *container, *field;
    Cursor cursor;
} IteratorClass;

static const IteratorClass iterators[] = {
    {"ArrayList$Itr", "this$0", "cursor", BY_INDEX},
    {"ArrayList$SubList$1", "this$0", "cursor", BY_INDEX},
    {"AbstractList$Itr", "this$0", "cursor", BY_INDEX},
    {"Vector$Itr", "this$0", "cursor", BY_INDEX},
    {"Vector$1", "this$0", "count", BY_INDEX},
    {"PriorityQueue$Itr", "this$0", "cursor", BY_INDEX},
    {"Arrays$ArrayItr", "a", "cursor", BY_INDEX},
    {"ImmutableCollections$ListItr", "list", "cursor", BY_INDEX},
    {"concurrent/CopyOnWriteArrayList$COWIterator", "snapshot", "cursor", BY_INDEX},
    {"LinkedList$ListItr", "this$0", "nextIndex", BY_INDEX},
    {"LinkedList$DescendingIterator", "this$0", "itr", BY_INDEX_AFTER},
    {"ArrayDeque$DeqIterator", "this$0", "cursor", BY_RING_SLOT},
    {"HashMap$HashIterator", "this$0", "next", BY_NODE},
    {"LinkedHashMap$LinkedHashIterator", "this$0", "next", BY_NODE},
    {"TreeMap$PrivateEntryIterator", "this$0", "next", BY_NODE},
    {"TreeMap$NavigableSubMap$SubMapIterator", "this$0", "next", BY_NODE},
    {"EnumMap$EnumMapIterator", "this$0", "index", BY_SLOT},
    {"RegularEnumSet$EnumSetIterator", "this$0", "unseen", BY_UNSEEN_BITS},
    {"ImmutableCollections$Set12$1", "this$0", "idx", BY_REMAINING},
    {"ImmutableCollections$SetN$SetNIterator", "this$0", "remaining", BY_REMAINING},
    {"ImmutableCollections$MapN$MapNIterator", "this$0", "remaining", BY_REMAINING},
    {"AbstractMap$1$1", NULL, "i", BY_ITERATOR},
    {"AbstractMap$2$1", NULL, "i", BY_ITERATOR},
    {"Collections$UnmodifiableCollection$1", NULL, "i", BY_ITERATOR},
    {"Collections$UnmodifiableList$1", NULL, "i", BY_ITERATOR},
    {"Collections$UnmodifiableMap$UnmodifiableEntrySet$1", NULL, "i", BY_ITERATOR},
};

static const IteratorClass *row_for(const Vm *vm, Ref object) {
    for (const Class *class = object ? object_class(vm, object) : NULL; class;
         class = class->super) {
        const char *name = contents_class_name(class);
        for (size_t i = 0; *name && i < COUNT_OF(iterators); i++)
            if (*iterators[i].name == *name && text_is(iterators[i].name, name))
                return &iterators[i];
    }
    return NULL;
}

static bool is_next(const Vm *vm, Cursor cursor, uint32_t wanted, Element element) {
    if (cursor == BY_NODE) // In a young collection, one of the two may be the old copy.
        return wanted && object_serial(vm, wanted) == object_serial(vm, element.holder);
    return cursor == BY_SLOT ? element.slot >= wanted : element.slot == wanted;
}

// At the end, the index is that of no element.
static uint32_t next_index(const Vm *vm, Ref iterator, const IteratorClass *row,
                           const Contents *contents) {
    uint32_t number = object_number(vm, iterator, row->field);
    Ref link = object_link(vm, iterator, row->field);
    switch (row->cursor) {
    case BY_INDEX: return number;
    case BY_REMAINING: return contents->size - number;
    case BY_INDEX_AFTER: return object_number(vm, link, "nextIndex") - 1;
    case BY_UNSEEN_BITS:
        return contents->size -
               (uint32_t)__builtin_popcountll(object_get(vm, iterator, row->field, 'J'));
    default: break;
    }
    if (row->cursor == BY_NODE
            ? !link
            : row->cursor == BY_RING_SLOT && !object_number(vm, iterator, "remaining"))
        return contents->size;
    uint32_t index = 0;
    while (index < contents->known &&
           !is_next(vm, row->cursor, link ? link : number, contents_at(vm, contents, index)))
        index++;
    return index;
}

// Its next use would throw a ConcurrentModificationException.
static bool is_stale(const Vm *vm, Ref iterator, Ref container) {
    return class_field(object_class(vm, iterator), "expectedModCount") &&
           object_number(vm, iterator, "expectedModCount") !=
               object_number(vm, container, "modCount");
}

Position contents_position(ContentsReader *reader, Ref object) {
    const Vm *vm = reader->vm;
    const IteratorClass *row = row_for(vm, object);
    for (int depth = 0; row && row->cursor == BY_ITERATOR; depth++) {
        object = object_link(vm, object, row->field);
        row = depth < MAX_WRAPPERS ? row_for(vm, object) : NULL;
    }
    Position position = {.container = row ? object_link(vm, object, row->container) : 0};
    if (!position.container)
        return position;
    Contents contents = object_class(vm, position.container)->element
                            ? contents_of_array(vm, position.container)
                            : contents_read(reader, position.container);
    if (contents.kind) {
        position.base = contents.base;
        position.index = next_index(vm, object, row, &contents);
        position.kind = is_stale(vm, object, contents.base) ? POSITION_STALE
                        : position.index < contents.known   ? POSITION_BEFORE
                        : position.index >= contents.size   ? POSITION_END
                                                            : POSITION_NONE;
    }
    if (position.kind == POSITION_BEFORE)
        position.next = contents_at(vm, &contents, position.index);
    contents_free(&contents);
    return position;
}
