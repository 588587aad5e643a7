#include "emulator/inspect/containers/walks.h"

#include "emulator/support/basics.h"

enum {
    // Pieces that one inspection walks. Reading a heap of so many chunks costs about as much.
    INSPECTION_MAX_PIECES = 1 << 16,
    // Whatever others have used, a container may have enough to be listed.
    LEAST_PIECES = 65,
    // A red-black tree this high would not fit in memory.
    TREE_MAX_HEIGHT = 96,
};

typedef VECTOR(GuestAddress) Pieces;

typedef struct Walked {
    Contents contents;
    struct Walked *next; // At the same address, as the members of a union are.
} Walked;

typedef struct Walks {
    OrderedMap walked; // Of Walked *, by address.
    VECTOR(void *) memory;
    uint64_t pieces_used;
} Walks;

typedef struct {
    Inspection *inspection;
    Contents *contents;
    Pieces pieces;
    uint64_t limit;
    uint64_t word;
} Walk;

static GuestAddress link_at(const Walk *walk, GuestAddress address, unsigned index) {
    GuestAddress link = 0;
    engine_read(walk->inspection->engine, address + index * walk->word, &link, walk->word);
    return link;
}

static ContentsState check_node(const Walk *walk, GuestAddress node) {
    return contents_check_storage(walk->inspection, node, walk->contents->shape->node->size);
}

static ContentsState check_count(const Walk *walk, bool is_finished) {
    uint64_t size = walk->contents->size;
    bool adds_up = is_finished ? walk->pieces.count == size : walk->pieces.count < size;
    return adds_up ? CONTENTS_SOUND : CONTENTS_DAMAGED;
}

// A cycle comes back to the node that was last noted, at a power of two.
static ContentsState walk_chain(Walk *walk, GuestAddress end, bool links_back) {
    GuestAddress node = contents_word(walk->contents, 0);
    GuestAddress previous = end;
    for (GuestAddress noted = end; node != end && walk->pieces.count < walk->limit;) {
        ContentsState state = check_node(walk, node);
        if (state != CONTENTS_SOUND)
            return state;
        if (node == noted || (links_back && link_at(walk, node, 1) != previous))
            return CONTENTS_DAMAGED;
        VECTOR_PUSH(&walk->pieces, node);
        if (!(walk->pieces.count & (walk->pieces.count - 1)))
            noted = node;
        previous = node;
        node = link_at(walk, node, 0);
    }
    if (walk->contents->shape->form == FORM_FORWARD_LIST && node == end)
        walk->contents->size = walk->pieces.count;
    return check_count(walk, node == end);
}

static ContentsState walk_hash_table(Walk *walk) {
    uint64_t buckets = contents_word(walk->contents, 3);
    walk->contents->size = contents_word(walk->contents, 1);
    if (!buckets || buckets > UINT32_MAX)
        return CONTENTS_DAMAGED;
    ContentsState state = contents_check_storage(walk->inspection, contents_word(walk->contents, 2),
                                                 buckets * walk->word);
    return state == CONTENTS_SOUND ? walk_chain(walk, 0, false) : state;
}

// Each node must name as its parent the one that led to it, so none is met on two ways.
static ContentsState walk_tree(Walk *walk) {
    enum { PARENT = 1, LEFT, RIGHT };
    GuestAddress above[TREE_MAX_HEIGHT];
    size_t height = 0;
    GuestAddress parent = contents_end_node(walk->contents);
    GuestAddress node = contents_word(walk->contents, 0);
    walk->contents->size = contents_word(walk->contents, 3);
    if (!node && contents_word(walk->contents, 1) != parent)
        return CONTENTS_DAMAGED;
    while ((node || height) && walk->pieces.count < walk->limit) {
        if (!node) {
            parent = above[--height];
            VECTOR_PUSH(&walk->pieces, parent);
            node = link_at(walk, parent, RIGHT);
            if (node && node == link_at(walk, parent, LEFT))
                return CONTENTS_DAMAGED;
            continue;
        }
        ContentsState state = check_node(walk, node);
        if (state != CONTENTS_SOUND)
            return state;
        if (height == TREE_MAX_HEIGHT || link_at(walk, node, PARENT) != parent)
            return CONTENTS_DAMAGED;
        parent = above[height++] = node;
        node = link_at(walk, node, LEFT);
    }
    return check_count(walk, !node && !height);
}

static ContentsState walk_deque(Walk *walk) {
    enum { BLOCKS, BLOCK_COUNT, BEGIN, FIRST_BLOCK, END, LAST_BLOCK };
    Contents *contents = walk->contents;
    GuestAddress table = contents_word(contents, BLOCKS);
    uint64_t slots = contents_word(contents, BLOCK_COUNT);
    uint64_t first = (contents_word(contents, FIRST_BLOCK) - table) / walk->word;
    uint64_t last = (contents_word(contents, LAST_BLOCK) - table) / walk->word;
    if (first > last || last >= slots || slots > UINT32_MAX)
        return CONTENTS_DAMAGED;
    ContentsState state = contents_check_storage(walk->inspection, table, slots * walk->word);
    uint64_t unit = contents->shape->element->size;
    uint64_t length = contents_block_length(contents);
    for (uint64_t i = first; i <= last && i - first < walk->limit && state == CONTENTS_SOUND; i++) {
        VECTOR_PUSH(&walk->pieces, link_at(walk, table, (unsigned)i));
        state = contents_check_storage(walk->inspection, VECTOR_LAST(&walk->pieces), length * unit);
    }
    if (state != CONTENTS_SOUND)
        return state;
    contents->skipped = (contents_word(contents, BEGIN) - walk->pieces.items[0]) / unit;
    uint64_t in_last = (contents_word(contents, END) - link_at(walk, table, (unsigned)last)) / unit;
    uint64_t end = (last - first) * length + in_last;
    if (contents->skipped >= length || in_last >= length || end < contents->skipped)
        return CONTENTS_DAMAGED;
    contents->size = end - contents->skipped;
    contents->count = smaller(end, walk->pieces.count * length) - contents->skipped;
    return CONTENTS_SOUND;
}

static ContentsState run(Walk *walk) {
    Contents *contents = walk->contents;
    switch (contents->shape->form) {
    case FORM_DEQUE: return walk_deque(walk);
    case FORM_TREE: return walk_tree(walk);
    case FORM_HASH_TABLE: return walk_hash_table(walk);
    case FORM_FORWARD_LIST: contents->size = UINT64_MAX; return walk_chain(walk, 0, false);
    default:
        contents->size = contents_word(contents, 2);
        return walk_chain(walk, contents_end_node(contents), true);
    }
}

static void walk_container(Inspection *inspection, Contents *contents) {
    Walks *walks = inspection->walks;
    uint64_t left = INSPECTION_MAX_PIECES - smaller(walks->pieces_used, INSPECTION_MAX_PIECES);
    Walk walk = {inspection, contents, .limit = LEAST_PIECES + left,
                 .word = inspection->info->word_size};
    contents->state = run(&walk);
    contents->pieces = walk.pieces.items;
    contents->piece_count = walk.pieces.count;
    if (contents->shape->node)
        contents->count = walk.pieces.count;
    walks->pieces_used += walk.pieces.count;
    VECTOR_PUSH(&walks->memory, walk.pieces.items);
}

ContentsState walks_read(Inspection *inspection, Contents *contents) {
    if (!inspection->walks) {
        inspection->walks = memory_zeroed(1, sizeof(Walks));
        inspection->walks->walked.record_size = sizeof(Walked *);
    }
    Object object = contents->object;
    if (object.place) {
        walk_container(inspection, contents);
        return contents->state;
    }
    Walked **chain = ordered_map_put(&inspection->walks->walked, object.address);
    for (const Walked *known = *chain; known; known = known->next) {
        if (known->contents.shape == contents->shape) {
            *contents = known->contents;
            contents->object = object;
            return contents->state;
        }
    }
    walk_container(inspection, contents);
    *chain = memory_copy(&(Walked){*contents, *chain}, sizeof(Walked));
    VECTOR_PUSH(&inspection->walks->memory, *chain);
    return contents->state;
}

void walks_free(Inspection *inspection) {
    Walks *walks = inspection->walks;
    if (!walks)
        return;
    for (size_t i = 0; i < walks->memory.count; i++)
        free(walks->memory.items[i]);
    VECTOR_FREE(&walks->memory);
    ordered_map_clear(&walks->walked);
    free(walks);
}
