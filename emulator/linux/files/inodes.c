#include "emulator/linux/files/inodes.h"

#include "emulator/linux/quotas.h"

static OrderedMap empty_map(size_t record_size, uint64_t *bytes_used) {
    return (OrderedMap){.record_size = record_size, .bytes_used = bytes_used};
}

FileTree file_tree_create(uint64_t *bytes_used) {
    return (FileTree){
        .inodes = empty_map(sizeof(Inode), bytes_used),
        .blocks = empty_map(FILE_BLOCK_SIZE, bytes_used),
        .entries = empty_map(sizeof(Entry), bytes_used),
    };
}

FileTree file_tree_copy(const FileTree *tree) {
    FileTree copy = *tree;
    copy.inodes = ordered_map_copy(&tree->inodes);
    copy.blocks = ordered_map_copy(&tree->blocks);
    copy.entries = ordered_map_copy(&tree->entries);
    return copy;
}

void file_tree_clear(FileTree *tree) {
    ordered_map_clear(&tree->inodes);
    ordered_map_clear(&tree->blocks);
    ordered_map_clear(&tree->entries);
}

InodeNumber inode_create(FileSystem *files, InodeKind kind, unsigned mode) {
    InodeNumber number = ++files->tree.last_inode;
    *inode_change(files, number) = (Inode){.kind = kind, .mode = mode};
    return number;
}

const Inode *inode_get(const FileSystem *files, InodeNumber number) {
    return ordered_map_get(&files->tree.inodes, number);
}

Inode *inode_change(FileSystem *files, InodeNumber number) {
    return ordered_map_put(&files->tree.inodes, number);
}

static uint64_t block_key(InodeNumber number, uint64_t offset) {
    return (uint64_t)number << 32 | offset / FILE_BLOCK_SIZE;
}

static void drop_blocks_from(FileSystem *files, InodeNumber number, uint64_t offset) {
    uint64_t key = block_key(number, offset + FILE_BLOCK_SIZE - 1);
    while (ordered_map_at_or_above(&files->tree.blocks, key, &key) && key >> 32 == number)
        ordered_map_remove(&files->tree.blocks, key);
}

void inode_collect(FileSystem *files, InodeNumber number) {
    const Inode *inode = inode_get(files, number);
    if (inode->links || inode->holds)
        return;
    drop_blocks_from(files, number, 0);
    ordered_map_remove(&files->tree.inodes, number);
}

bool inode_permits(const Inode *inode, unsigned wanted) {
    unsigned granted = inode->system ? inode->mode : inode->mode >> 6;
    return (granted & wanted) == wanted;
}

static size_t part_in_block(uint64_t offset, size_t size) {
    size_t room = FILE_BLOCK_SIZE - offset % FILE_BLOCK_SIZE;
    return size < room ? size : room;
}

void inode_load(const FileSystem *files, InodeNumber number, uint64_t offset, void *bytes,
                size_t size) {
    for (size_t done = 0, part; done < size; done += part, offset += part) {
        part = part_in_block(offset, size - done);
        const uint8_t *block = ordered_map_get(&files->tree.blocks, block_key(number, offset));
        if (block)
            memcpy((uint8_t *)bytes + done, block + offset % FILE_BLOCK_SIZE, part);
        else
            memset((uint8_t *)bytes + done, 0, part);
    }
}

void inode_store(FileSystem *files, InodeNumber number, uint64_t offset, const void *bytes,
                 size_t size) {
    for (size_t done = 0, part; done < size; done += part, offset += part) {
        part = part_in_block(offset, size - done);
        uint8_t *block = ordered_map_put(&files->tree.blocks, block_key(number, offset));
        memcpy(block + offset % FILE_BLOCK_SIZE, (const uint8_t *)bytes + done, part);
    }
}

static uint64_t size_within(const Inode *inode, uint64_t offset, uint64_t size) {
    if (offset >= inode->size)
        return 0;
    return size < inode->size - offset ? size : inode->size - offset;
}

int64_t inode_read(FileSystem *files, InodeNumber number, uint64_t offset, void *bytes,
                   size_t size) {
    const Inode *inode = inode_get(files, number);
    size = size_within(inode, offset, size);
    if (!inode->mounted || size == 0)
        inode_load(files, number, offset, bytes, size);
    else if (blob_require(inode->mounted, offset, size))
        memcpy(bytes, inode->mounted->bytes + offset, size);
    else
        return RESULT_NEEDS_FILE;
    return (int64_t)size;
}

bool inode_write(FileSystem *files, InodeNumber number, uint64_t offset, const void *bytes,
                 size_t size) {
    uint64_t stored = (uint64_t)files->tree.blocks.count * FILE_BLOCK_SIZE;
    if (offset > QUOTA_FILE_BYTES || offset + size > QUOTA_FILE_BYTES ||
        stored + size > QUOTA_FILE_BYTES)
        return false;
    inode_store(files, number, offset, bytes, size);
    Inode *inode = inode_change(files, number);
    if (size && offset + size > inode->size)
        inode->size = offset + size;
    return true;
}

bool inode_resize(FileSystem *files, InodeNumber number, uint64_t size) {
    static const uint8_t zeros[FILE_BLOCK_SIZE];
    if (size > QUOTA_FILE_BYTES)
        return false;
    drop_blocks_from(files, number, size);
    if (size % FILE_BLOCK_SIZE && size < inode_get(files, number)->size)
        inode_store(files, number, size, zeros, FILE_BLOCK_SIZE - size % FILE_BLOCK_SIZE);
    inode_change(files, number)->size = size;
    return true;
}

Blob *inode_blob(FileSystem *files, InodeNumber number, uint64_t *offset, uint64_t size) {
    const Inode *inode = inode_get(files, number);
    if (inode->mounted)
        return blob_retain(inode->mounted);
    Blob *blob = blob_create(size_within(inode, *offset, size));
    inode_load(files, number, *offset, blob->bytes, blob->size);
    *offset = 0;
    return blob;
}
