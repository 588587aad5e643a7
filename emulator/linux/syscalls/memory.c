// Calls that change the address space.
#include "emulator/linux/files/open_files.h"
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/memory/mappings.h"
#include "emulator/linux/memory/shared.h"
#include "emulator/linux/syscalls/call.h"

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

    {0},
};
