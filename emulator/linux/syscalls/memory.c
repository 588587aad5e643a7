// Calls that change the address space, System V shared memory among them.
#include "emulator/linux/files/open_files.h"
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/memory/mappings.h"
#include "emulator/linux/memory/shared.h"
#include "emulator/linux/syscalls/call.h"

enum { SEGMENT_CREATE = 01000, SEGMENT_EXCLUSIVE = 02000, SEGMENT_READ_ONLY = 010000 };
enum { SEGMENT_REMOVE = 0, MAX_SEGMENTS = 4096 };

static int64_t map_file(Call *call, MapRequest request) {
    OpenFile file;
    if (!descriptor_file(call->process, call_int(call, 4), &file))
        return -LINUX_EBADF;
    const Inode *inode = inode_get(call->files, file.inode);
    if (inode->kind == INODE_DEVICE && inode->device == DEVICE_ZERO)
        return memory_map(call->process, &request);
    bool writes = request.flags & LINUX_MAP_SHARED && request.protection & PROTECT_WRITE;
    if (!open_for_reading(file.flags) || (writes && !open_for_writing(file.flags)))
        return -LINUX_EACCES;
    if (inode->kind != INODE_FILE)
        return -LINUX_ENODEV;
    bool is_code = request.protection & PROTECT_EXECUTE;
    if (is_code && !announce_is_ready(call->machine, file.inode))
        return RESULT_NEEDS_FILE;
    request.inode = file.inode;
    int64_t address = memory_map(call->process, &request);
    if (is_code && address > 0)
        announce_library(call->process, file.inode, request.offset, address);
    return address;
}

static int64_t sys_mmap(Call *call) {
    // i386's mmap2 counts the offset in pages.
    MapRequest request = {call->arguments[0], call->arguments[1], call_int(call, 2),
                          call_int(call, 3),
                          .offset = call->arguments[5] * (call->word == 8 ? 1 : GUEST_PAGE_SIZE)};
    return request.flags & LINUX_MAP_ANONYMOUS ? memory_map(call->process, &request)
                                               : map_file(call, request);
}

static int64_t sys_msync(Call *call) {
    if (call->arguments[0] % GUEST_PAGE_SIZE)
        return -LINUX_EINVAL;
    shared_memory_publish(call->process);
    shared_memory_refresh(call->process);
    return process_mapping_at(call->process, call->arguments[0]) ? 0 : -LINUX_ENOMEM;
}

static int64_t create_segment(Call *call, int32_t key, uint64_t size) {
    if (!size || size > QUOTA_FILE_BYTES)
        return -LINUX_EINVAL;
    if (call->machine->state.segments.count >= MAX_SEGMENTS)
        return -LINUX_ENOSPC;
    InodeNumber inode = inode_create(call->files, INODE_FILE, 0600);
    inode_resize(call->files, inode, page_ceiling(size));
    inode_change(call->files, inode)->holds = 1;
    *(SharedSegment *)ordered_map_put(&call->machine->state.segments, inode) =
        (SharedSegment){key, inode};
    return inode;
}

static int64_t sys_shmget(Call *call) {
    int32_t key = call_int(call, 0);
    int flags = call_int(call, 2);
    const SharedSegment *segment;
    for (uint64_t id = 0;
         key && (segment = ordered_map_at_or_above(&call->machine->state.segments, id, &id)); id++)
        if (segment->key == key)
            return flags & SEGMENT_CREATE && flags & SEGMENT_EXCLUSIVE ? -LINUX_EEXIST
                                                                       : (int64_t)id;
    return !key || flags & SEGMENT_CREATE ? create_segment(call, key, call->arguments[1])
                                          : -LINUX_ENOENT;
}

static int64_t sys_shmat(Call *call) {
    const SharedSegment *segment =
        ordered_map_get(&call->machine->state.segments, call_int(call, 0));
    if (!segment)
        return -LINUX_EINVAL;
    MapRequest request = {
        .address = call->arguments[1],
        .size = inode_get(call->files, segment->inode)->size,
        .protection = PROTECT_READ | (call_int(call, 2) & SEGMENT_READ_ONLY ? 0 : PROTECT_WRITE),
        .flags = LINUX_MAP_SHARED | (call->arguments[1] ? LINUX_MAP_FIXED_NOREPLACE : 0),
        .inode = segment->inode,
    };
    return memory_map(call->process, &request);
}

static int64_t sys_shmdt(Call *call) {
    const Mapping *mapping = process_mapping_at(call->process, call->arguments[0]);
    if (!mapping || !mapping->shared || mapping->start != call->arguments[0])
        return -LINUX_EINVAL;
    return process_munmap(call->process, mapping->start, mapping->end - mapping->start);
}

static int64_t sys_shmctl(Call *call) {
    OrderedMap *segments = &call->machine->state.segments;
    const SharedSegment *segment = ordered_map_get(segments, call_int(call, 0));
    if (!segment || (call_int(call, 1) & 0xff) != SEGMENT_REMOVE)
        return -LINUX_EINVAL;
    inode_change(call->files, segment->inode)->holds--;
    inode_collect(call->files, segment->inode);
    ordered_map_remove(segments, call_int(call, 0));
    return 0;
}

// i386 reaches the four calls above through one, with their arguments in another order.
static int64_t sys_ipc(Call *call) {
    enum { ATTACH = 21, DETACH, GET, CONTROL };
    const uint64_t *given = call->arguments;
    Call inner = *call;
    memcpy(inner.arguments, given + 1, 3 * sizeof *given);
    switch (given[0] & 0xffff) {
    case GET: return sys_shmget(&inner);
    case CONTROL: return sys_shmctl(&inner);
    case DETACH: inner.arguments[0] = given[4]; return sys_shmdt(&inner);
    case ATTACH: break;
    default: return -LINUX_ENOSYS;
    }
    inner.arguments[1] = given[4];
    inner.arguments[2] = given[2];
    int64_t address = sys_shmat(&inner);
    return address < 0 ? address : call_reply(call, given[3], &address, call->word);
}

static int64_t sys_brk(Call *call) {
    return (int64_t)process_brk(call->process, call->arguments[0]);
}

static int64_t sys_munmap(Call *call) {
    return process_munmap(call->process, call->arguments[0], call->arguments[1]);
}

static int64_t sys_mremap(Call *call) {
    return process_mremap(call->process, call->arguments[0], call->arguments[1], call->arguments[2],
                          call_int(call, 3), call->arguments[4]);
}

static int64_t sys_mprotect(Call *call) {
    return process_mprotect(call->process, call->arguments[0], call->arguments[1],
                            call_int(call, 2));
}

static int64_t sys_madvise(Call *call) {
    return process_madvise(call->process, call->arguments[0], call->arguments[1],
                           call_int(call, 2));
}

const SystemCallEntry memory_calls[] = {
    {"brk", sys_brk, {12, 45}, 0},
    {"mmap", sys_mmap, {9, 192}, 0},
    {"munmap", sys_munmap, {11, 91}, 0},
    {"mremap", sys_mremap, {25, 163}, 0},
    {"mprotect", sys_mprotect, {10, 125}, 0},
    {"madvise", sys_madvise, {28, 219}, 0},
    {"msync", sys_msync, {26, 144}, 0},
    {"shmget", sys_shmget, {29, 395}, 0},
    {"shmat", sys_shmat, {30, 397}, 0},
    {"shmctl", sys_shmctl, {31, 396}, 0},
    {"shmdt", sys_shmdt, {67, 398}, 0},
    {"ipc", sys_ipc, {NO_NUMBER, 117}, 0},
    {0},
};
