// A treap whose priorities are a hash of the keys, so its shape depends on its contents alone.
#include "emulator/support/ordered_map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "emulator/support/memory.h"

struct OrderedMapNode {
    uint64_t key;
    OrderedMapNode *child[2];
    uint32_t priority;
    uint32_t references;
    uint64_t record[];
};

static uint32_t priority_of(uint64_t key) {
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
    key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
    return (uint32_t)(key >> 32);
}

static size_t node_size(const OrderedMap *map) {
    return sizeof(OrderedMapNode) + map->record_size;
}

static OrderedMapNode *new_node(OrderedMap *map) {
    if (map->bytes_used)
        *map->bytes_used += node_size(map);
    return memory_zeroed(1, node_size(map));
}

static OrderedMapNode *retain(OrderedMapNode *node) {
    if (node)
        node->references++;
    return node;
}

static void release(OrderedMap *map, OrderedMapNode *node) {
    if (!node || --node->references)
        return;
    release(map, node->child[0]);
    release(map, node->child[1]);
    if (map->bytes_used)
        *map->bytes_used -= node_size(map);
    free(node);
}

// Makes the node at `link` this map's alone.
static OrderedMapNode *own(OrderedMap *map, OrderedMapNode **link) {
    OrderedMapNode *shared = *link;
    assert(shared);
    if (shared->references == 1)
        return shared;
    OrderedMapNode *copy = memcpy(new_node(map), shared, node_size(map));
    copy->references = 1;
    retain(copy->child[0]);
    retain(copy->child[1]);
    shared->references--;
    return *link = copy;
}

// Swaps the node at `link`, which the map owns, with one of its children.
static void rotate_up(OrderedMap *map, OrderedMapNode **link, int side) {
    OrderedMapNode *parent = *link;
    OrderedMapNode *child = own(map, &parent->child[side]);
    parent->child[side] = child->child[!side];
    child->child[!side] = parent;
    *link = child;
}

static OrderedMapNode *put(OrderedMap *map, OrderedMapNode **link, uint64_t key) {
    if (!*link) {
        OrderedMapNode *added = new_node(map);
        added->key = key;
        added->priority = priority_of(key);
        added->references = 1;
        map->count++;
        return *link = added;
    }
    OrderedMapNode *node = own(map, link);
    if (key == node->key)
        return node;
    int side = key > node->key;
    OrderedMapNode *result = put(map, &node->child[side], key);
    if (node->child[side]->priority > node->priority)
        rotate_up(map, link, side);
    return result;
}

OrderedMap ordered_map_copy(const OrderedMap *map) {
    retain(map->root);
    return *map;
}

void ordered_map_clear(OrderedMap *map) {
    release(map, map->root);
    map->root = NULL;
    map->count = 0;
}

void *ordered_map_put(OrderedMap *map, uint64_t key) {
    return put(map, &map->root, key)->record;
}

void ordered_map_remove(OrderedMap *map, uint64_t key) {
    if (!ordered_map_get(map, key))
        return;
    OrderedMapNode **link = &map->root;
    OrderedMapNode *node = own(map, link);
    while (node->key != key) {
        link = &node->child[key > node->key];
        node = own(map, link);
    }
    while (node->child[0] && node->child[1]) {
        int side = node->child[1]->priority > node->child[0]->priority;
        rotate_up(map, link, side);
        link = &(*link)->child[!side];
    }
    *link = retain(node->child[node->child[1] != NULL]);
    release(map, node);
    map->count--;
}

const void *ordered_map_get(const OrderedMap *map, uint64_t key) {
    const OrderedMapNode *node = map->root;
    while (node && node->key != key)
        node = node->child[key > node->key];
    return node ? node->record : NULL;
}

static const void *nearest(const OrderedMap *map, uint64_t key, int above, uint64_t *found) {
    const OrderedMapNode *best = NULL;
    for (const OrderedMapNode *node = map->root; node; node = node->child[key > node->key]) {
        if (node->key == key) {
            best = node;
            break;
        }
        if ((node->key > key) == above)
            best = node;
    }
    if (best && found)
        *found = best->key;
    return best ? best->record : NULL;
}

const void *ordered_map_at_or_below(const OrderedMap *map, uint64_t key, uint64_t *found) {
    return nearest(map, key, 0, found);
}

const void *ordered_map_at_or_above(const OrderedMap *map, uint64_t key, uint64_t *found) {
    return nearest(map, key, 1, found);
}
