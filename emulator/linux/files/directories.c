// An entry's key is its directory, a hash of its name, and a slot that tells equal hashes apart.
// The last two make a position that stays valid while other entries come and go, as readdir needs.
#include "emulator/linux/files/inodes.h"
#include "emulator/linux/quotas.h"

// Positions fit the signed 32-bit offsets of an i386 program.
enum { SLOT_COUNT = 16, POSITION_MASK = (1 << 30) - SLOT_COUNT };

static uint64_t first_key(InodeNumber directory, const char *name) {
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619U;
    return (uint64_t)directory << 32 | ((hash * SLOT_COUNT) & POSITION_MASK);
}

static const Entry *find_entry(const FileSystem *files, InodeNumber directory, const char *name,
                               uint64_t *key) {
    uint64_t first = first_key(directory, name);
    for (*key = first;; ++*key) {
        const Entry *entry = ordered_map_at_or_above(&files->tree.entries, *key, key);
        if (!entry || *key >= first + SLOT_COUNT)
            return NULL;
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
}

InodeNumber directory_find(const FileSystem *files, InodeNumber directory, const char *name) {
    if (strcmp(name, ".") == 0)
        return directory;
    if (strcmp(name, "..") == 0) {
        InodeNumber parent = inode_get(files, directory)->parent;
        return inode_get(files, parent) ? parent : 0;
    }
    uint64_t key;
    const Entry *entry = find_entry(files, directory, name, &key);
    return entry ? entry->inode : 0;
}

bool directory_add(FileSystem *files, InodeNumber directory, const char *name, InodeNumber inode) {
    uint64_t first = first_key(directory, name);
    uint64_t key = first;
    while (ordered_map_get(&files->tree.entries, key))
        key++;
    if (key >= first + SLOT_COUNT || files->tree.entries.count >= QUOTA_FILES)
        return false;
    Entry *entry = ordered_map_put(&files->tree.entries, key);
    entry->inode = inode;
    memcpy(entry->name, name, strnlen(name, LINUX_NAME_MAX));
    Inode *named = inode_change(files, inode);
    named->links++;
    named->parent = directory;
    return true;
}

void directory_remove(FileSystem *files, InodeNumber directory, const char *name) {
    uint64_t key;
    const Entry *entry = find_entry(files, directory, name, &key);
    if (!entry)
        return;
    InodeNumber inode = entry->inode;
    ordered_map_remove(&files->tree.entries, key);
    inode_change(files, inode)->links--;
    inode_collect(files, inode);
}

const Entry *directory_next(const FileSystem *files, InodeNumber directory, uint32_t *position) {
    uint64_t key = (uint64_t)directory << 32 | *position;
    const Entry *entry = ordered_map_at_or_above(&files->tree.entries, key, &key);
    if (!entry || key >> 32 != directory)
        return NULL;
    *position = (uint32_t)key + 1;
    return entry;
}
