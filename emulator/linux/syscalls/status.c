// Calls that read and set what an inode says about its file. glibc for i386 asks through statx.
#include "emulator/linux/files/transfer.h"
#include "emulator/linux/syscalls/call.h"

enum {
    MAJOR_MEMORY = 1,
    MAJOR_TERMINAL = 136,
    STATX_BASIC = 0x7ff,
    TIME_UNCHANGED = (1 << 30) - 2
};

// x86-64's struct stat.
typedef struct {
    uint64_t device;
    uint64_t inode;
    uint64_t links;
    uint32_t mode;
    uint32_t user;
    uint32_t group;
    uint32_t padding;
    uint64_t special_device;
    uint64_t size;
    uint64_t block_size;
    uint64_t blocks;
    uint64_t times[3][2];
    uint64_t reserved[3];
} Status;

typedef struct {
    uint32_t mask;
    uint32_t block_size;
    uint64_t attributes;
    uint32_t links;
    uint32_t user;
    uint32_t group;
    uint32_t mode;
    uint64_t inode;
    uint64_t size;
    uint64_t blocks;
    uint64_t attributes_mask;
    uint64_t times[4][2];
    uint32_t special_device[2];
    uint32_t device[2];
    uint64_t reserved[14];
} ExtendedStatus;

// stdio sizes its buffers, and so places the heap's blocks, by what this says of the console.
static void describe_device(const Machine *machine, const Inode *inode, Status *status) {
    static const uint8_t minors[DEVICE_COUNT] = {
        [DEVICE_NULL] = 3, [DEVICE_ZERO] = 5, [DEVICE_FULL] = 7, [DEVICE_RANDOM] = 9};
    if (transfer_is_terminal(machine, inode)) {
        status->special_device = MAJOR_TERMINAL << 8;
        status->block_size = 1024;
    } else if (inode->device <= DEVICE_STDERR) {
        status->mode = INODE_PIPE << 12 | inode->mode;
    } else {
        status->special_device = MAJOR_MEMORY << 8 | minors[inode->device];
    }
}

static uint64_t count_links(const FileSystem *files, InodeNumber directory) {
    uint64_t links = 2;
    uint32_t position = 0;
    for (const Entry *entry; (entry = directory_next(files, directory, &position));)
        links += inode_get(files, entry->inode)->kind == INODE_DIRECTORY;
    return links;
}

static Status describe(const Call *call, InodeNumber number) {
    const Inode *inode = inode_get(call->files, number);
    Status status = {1,
                     number,
                     inode->links,
                     inode->kind << 12 | inode->mode,
                     .size = inode->kind == INODE_PIPE ? 0 : inode->size,
                     .block_size = GUEST_PAGE_SIZE};
    status.user = status.group = inode->system ? 0 : LINUX_USER_ID;
    if (inode->kind == INODE_DIRECTORY) {
        status.size = GUEST_PAGE_SIZE;
        status.links = count_links(call->files, number);
    }
    status.blocks = page_ceiling(status.size) / 512;
    for (size_t i = 0; i < COUNT_OF(status.times); i++)
        status.times[i][0] =
            inode->modified ? inode->modified : call->machine->start_time / NANOSECONDS_PER_SECOND;
    if (inode->kind == INODE_DEVICE)
        describe_device(call->machine, inode, &status);
    return status;
}

static int64_t reply_status(Call *call, InodeNumber inode, GuestAddress address) {
    Status status = describe(call, inode);
    return call_reply(call, address, &status, sizeof status);
}

static int64_t stat_path(Call *call, PathArgument path, GuestAddress address) {
    Place place;
    return call_find(call, path, &place) ? reply_status(call, place.inode, address) : call->failure;
}

static int64_t sys_fstat(Call *call) {
    OpenFile file;
    return descriptor_file(call->process, call_int(call, 0), &file)
               ? reply_status(call, file.inode, call->arguments[1])
               : -LINUX_EBADF;
}

static int64_t sys_statx(Call *call) {
    Place place;
    if (!call_find(call, path_argument_at(call, 0, call_int(call, 2)), &place))
        return call->failure;
    Status status = describe(call, place.inode);
    ExtendedStatus extended = {
        .mask = STATX_BASIC,
        .block_size = status.block_size,
        .links = status.links,
        .user = status.user,
        .group = status.group,
        .mode = status.mode,
        .inode = status.inode,
        .size = status.size,
        .blocks = status.blocks,
        .special_device = {status.special_device >> 8, status.special_device & 0xff},
        .device = {0, status.device},
    };
    for (size_t i = 0; i < COUNT_OF(extended.times); i++)
        extended.times[i][0] = status.times[0][0];
    return call_reply(call, call->arguments[4], &extended, sizeof extended);
}

static int64_t check_access(Call *call, PathArgument path, unsigned wanted) {
    Place place;
    if (wanted > (LINUX_R_OK | LINUX_W_OK | LINUX_X_OK))
        return -LINUX_EINVAL;
    if (!call_find(call, path, &place))
        return call->failure;
    return inode_permits(inode_get(call->files, place.inode), wanted) ? 0 : -LINUX_EACCES;
}

// A null path stands for the descriptor's own file. NULL, with `failure` set, unless it is the
// user's.
static Inode *own_inode(Call *call, PathArgument path) {
    OpenFile file = {0};
    Place place;
    if (path.path ? !call_find(call, path, &place)
                  : !descriptor_file(call->process, path.directory, &file) &&
                        !call_fail(call, -LINUX_EBADF))
        return NULL;
    Inode *inode = inode_change(call->files, path.path ? place.inode : file.inode);
    call->failure = -LINUX_EPERM;
    return inode->system ? NULL : inode;
}

static int64_t change_mode(Call *call, PathArgument path, unsigned mode) {
    Inode *inode = own_inode(call, path);
    if (!inode)
        return call->failure;
    inode->mode = mode & 07777;
    return 0;
}

static int64_t sys_utimensat(Call *call) {
    uint64_t times[4] = {0, 0, machine_seconds(call->machine), 0};
    if (call->arguments[2] && !call_read_words(call, call->arguments[2], call->time_word, times, 4))
        return call->failure;
    Inode *inode = own_inode(call, path_argument_at(call, 0, call_int(call, 3)));
    if (!inode)
        return call->failure;
    if (times[3] != TIME_UNCHANGED)
        inode->modified = times[3] > TIME_UNCHANGED ? machine_seconds(call->machine) : times[2];
    return 0;
}

static int64_t no_extended_attributes(Call *call) {
    (void)call;
    return -LINUX_EOPNOTSUPP;
}

static int64_t sys_umask(Call *call) {
    unsigned previous = call->process->umask;
    call->process->umask = call->arguments[0] & 0777;
    return previous;
}

static int64_t sys_stat(Call *call) {
    return stat_path(call, path_argument(call, 0, 0), call->arguments[1]);
}

static int64_t sys_lstat(Call *call) {
    return stat_path(call, path_argument(call, 0, LINUX_AT_SYMLINK_NOFOLLOW), call->arguments[1]);
}

static int64_t sys_newfstatat(Call *call) {
    return stat_path(call, path_argument_at(call, 0, call_int(call, 3)), call->arguments[2]);
}

static int64_t sys_access(Call *call) {
    return check_access(call, path_argument(call, 0, 0), call_int(call, 1));
}

static int64_t sys_faccessat(Call *call) {
    return check_access(call, path_argument_at(call, 0, 0), call_int(call, 2));
}

static int64_t sys_faccessat2(Call *call) {
    return check_access(call, path_argument_at(call, 0, call_int(call, 3)), call_int(call, 2));
}

static int64_t sys_chmod(Call *call) {
    return change_mode(call, path_argument(call, 0, 0), call_int(call, 1));
}

static int64_t sys_fchmod(Call *call) {
    return change_mode(call, (PathArgument){.directory = call_int(call, 0)}, call_int(call, 1));
}

static int64_t sys_fchmodat(Call *call) {
    return change_mode(call, path_argument_at(call, 0, 0), call_int(call, 2));
}

const SystemCallEntry status_calls[] = {
    {"stat", sys_stat, {4, NO_NUMBER}, 0},
    {"fstat", sys_fstat, {5, NO_NUMBER}, 0},
    {"lstat", sys_lstat, {6, NO_NUMBER}, 0},
    {"newfstatat", sys_newfstatat, {262, NO_NUMBER}, 0},
    {"statx", sys_statx, {332, 383}, 0},
    {"access", sys_access, {21, 33}, 0},
    {"faccessat", sys_faccessat, {269, 307}, 0},
    {"faccessat2", sys_faccessat2, {439, 439}, 0},
    {"chmod", sys_chmod, {90, 15}, 0},
    {"fchmod", sys_fchmod, {91, 94}, 0},
    {"fchmodat", sys_fchmodat, {268, 306}, 0},
    {"utimensat", sys_utimensat, {280, 320}, 412},
    {"umask", sys_umask, {95, 60}, 0},
    {"getxattr", no_extended_attributes, {191, 229}, 0},
    {"lgetxattr", no_extended_attributes, {192, 230}, 0},
    {0},
};
