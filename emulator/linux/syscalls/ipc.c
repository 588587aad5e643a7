// System V shared memory, semaphores and message queues.
#include "emulator/linux/memory/mappings.h"
#include "emulator/linux/processes/scheduler.h"
#include "emulator/linux/processes/semaphore_undo.h"
#include "emulator/linux/syscalls/call.h"

enum { CREATE = 01000, EXCLUSIVE = 02000, NO_WAIT = 04000 };
enum { READ_ONLY = 010000, CUT_SHORT = 010000, UNDO = 010000 };
enum {
    REMOVE = 0,
    GET_VALUE = 12,
    GET_ALL = 13,
    SET_VALUE = 16,
    SET_ALL = 17,
    COMMAND_MASK = 0xff
};
enum { MAX_OBJECTS = 4096, MAX_SEMAPHORES = 4096, MAX_OPERATIONS = 500 };
// A queue's bytes are its messages, each after a header.
enum { MAX_MESSAGE = 8192, QUEUE_CAPACITY = 32768 };

typedef struct {
    uint16_t index;
    int16_t change;
    int16_t flags;
} Operation;

typedef struct {
    int64_t type;
    uint64_t size;
} MessageHeader;

static int64_t create_object(Call *call, IpcObject object, uint64_t size) {
    if (size > QUOTA_FILE_BYTES || (!size && object.kind != IPC_QUEUE))
        return -LINUX_EINVAL;
    if (call->machine->state.ipc_objects.count >= MAX_OBJECTS)
        return -LINUX_ENOSPC;
    InodeNumber inode = inode_create(call->files, INODE_FILE, 0600);
    inode_resize(call->files, inode, size);
    inode_change(call->files, inode)->holds = 1;
    *(IpcObject *)ordered_map_put(&call->machine->state.ipc_objects, inode) = object;
    return inode;
}

static int64_t get_object(Call *call, IpcKind kind, uint64_t size, int flags) {
    const OrderedMap *objects = &call->machine->state.ipc_objects;
    int32_t key = call_int(call, 0);
    const IpcObject *object;
    for (uint64_t id = 0; key && (object = ordered_map_at_or_above(objects, id, &id)); id++)
        if (object->kind == kind && object->key == key)
            return flags & CREATE && flags & EXCLUSIVE ? -LINUX_EEXIST : (int64_t)id;
    return !key || flags & CREATE ? create_object(call, (IpcObject){kind, key}, size)
                                  : -LINUX_ENOENT;
}

// The object that the first argument names; or 0, with `failure` set.
static InodeNumber find_object(Call *call, IpcKind kind) {
    const IpcObject *object = ordered_map_get(&call->machine->state.ipc_objects, call_int(call, 0));
    call->failure = call->state->repeated ? -LINUX_EIDRM : -LINUX_EINVAL;
    return object && object->kind == kind ? call_int(call, 0) : 0;
}

static size_t size_of(const Call *call, InodeNumber object) {
    return inode_get(call->files, object)->size;
}

static void replace_contents(Call *call, InodeNumber object, const void *bytes, size_t size) {
    inode_store(call->files, object, 0, bytes, size);
    inode_change(call->files, object)->size = size;
    scheduler_wake(call->machine, WAIT_IPC);
}

static int64_t remove_object(Call *call, IpcKind kind, int command) {
    InodeNumber object = find_object(call, kind);
    if (!object || (command & COMMAND_MASK) != REMOVE)
        return -LINUX_EINVAL;
    ordered_map_remove(&call->machine->state.ipc_objects, object);
    semaphore_undo_forget(call->machine, object, 0, MAX_SEMAPHORES);
    inode_change(call->files, object)->holds--;
    inode_collect(call->files, object);
    scheduler_wake(call->machine, WAIT_IPC);
    return 0;
}

static int64_t sys_shmget(Call *call) {
    return get_object(call, IPC_MEMORY, page_ceiling(call->arguments[1]), call_int(call, 2));
}

static int64_t sys_shmat(Call *call) {
    InodeNumber segment = find_object(call, IPC_MEMORY);
    if (!segment)
        return call->failure;
    MapRequest request = {
        .address = call->arguments[1],
        .size = size_of(call, segment),
        .protection = PROTECT_READ | (call_int(call, 2) & READ_ONLY ? 0 : PROTECT_WRITE),
        .flags = LINUX_MAP_SHARED | (call->arguments[1] ? LINUX_MAP_FIXED_NOREPLACE : 0),
        .inode = segment,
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
    return remove_object(call, IPC_MEMORY, call_int(call, 1));
}

static int64_t sys_semget(Call *call) {
    uint32_t count = call->arguments[1];
    return count > MAX_SEMAPHORES
               ? -LINUX_EINVAL
               : get_object(call, IPC_SEMAPHORES, count * sizeof(uint16_t), call_int(call, 2));
}

// Returns 0 or a negative errno: -EAGAIN if the operation must wait.
static int apply_operation(const Operation *operation, uint16_t *values, size_t count) {
    if (operation->index >= count)
        return -LINUX_EFBIG;
    int value = values[operation->index] + operation->change;
    if (operation->change ? value < 0 : value != 0)
        return -LINUX_EAGAIN;
    values[operation->index] = value;
    return value > SEMAPHORE_MAX_VALUE ? -LINUX_ERANGE : 0;
}

static int64_t sys_semop(Call *call) {
    Operation operations[MAX_OPERATIONS];
    uint16_t values[MAX_SEMAPHORES];
    size_t count = (uint32_t)call->arguments[2];
    if (count > MAX_OPERATIONS)
        return -LINUX_E2BIG;
    InodeNumber set = find_object(call, IPC_SEMAPHORES);
    if (!set || !call_read(call, call->arguments[1], operations, count * sizeof *operations))
        return call->failure;
    size_t size = inode_read(call->files, set, 0, values, sizeof values);
    for (size_t i = 0; i < count; i++) {
        int error = apply_operation(&operations[i], values, size / sizeof *values);
        if (error == -LINUX_EAGAIN && !(operations[i].flags & NO_WAIT) && !call_timed_out(call))
            return call_wait(call, WAIT_IPC, false);
        if (error)
            return error;
    }
    for (size_t i = 0; i < count; i++)
        if (operations[i].flags & UNDO)
            semaphore_undo_note(call->process, set, operations[i].index, operations[i].change);
    replace_contents(call, set, values, size);
    return 0;
}

static int64_t sys_semtimedop(Call *call) {
    uint64_t timeout = NEVER;
    if (call->arguments[3] && !call_read_time(call, call->arguments[3], 1, &timeout))
        return call->failure;
    call_set_timeout(call, timeout);
    return sys_semop(call);
}

static int64_t sys_semctl(Call *call) {
    InodeNumber set = find_object(call, IPC_SEMAPHORES);
    if (!set)
        return call->failure;
    uint16_t values[MAX_SEMAPHORES];
    size_t size = inode_read(call->files, set, 0, values, sizeof values);
    uint32_t index = call->arguments[1];
    int command = call_int(call, 2) & COMMAND_MASK;
    if ((command == GET_VALUE || command == SET_VALUE) && index >= size / sizeof *values)
        return -LINUX_EINVAL;
    switch (command) {
    case GET_VALUE: return values[index];
    case GET_ALL: return call_reply(call, call->arguments[3], values, size);
    case SET_VALUE:
        if ((uint32_t)call->arguments[3] > SEMAPHORE_MAX_VALUE)
            return -LINUX_ERANGE;
        values[index] = call->arguments[3];
        semaphore_undo_forget(call->machine, set, index, index + 1);
        break;
    case SET_ALL:
        if (!call_read(call, call->arguments[3], values, size))
            return call->failure;
        semaphore_undo_forget(call->machine, set, 0, MAX_SEMAPHORES);
        break;
    default: return remove_object(call, IPC_SEMAPHORES, command);
    }
    replace_contents(call, set, values, size);
    return 0;
}

static int64_t sys_msgget(Call *call) {
    return get_object(call, IPC_QUEUE, 0, call_int(call, 1));
}

static int64_t sys_msgsnd(Call *call) {
    uint8_t bytes[QUEUE_CAPACITY];
    uint64_t type;
    InodeNumber queue = find_object(call, IPC_QUEUE);
    if (!queue || !call_read_words(call, call->arguments[1], call->word, &type, 1))
        return call->failure;
    MessageHeader header = {call->word == 8 ? (int64_t)type : (int32_t)type, call->arguments[2]};
    if (header.type <= 0 || header.size > MAX_MESSAGE)
        return -LINUX_EINVAL;
    size_t used = inode_read(call->files, queue, 0, bytes, sizeof bytes);
    if (used + sizeof header + header.size > sizeof bytes)
        return call_int(call, 3) & NO_WAIT ? -LINUX_EAGAIN : call_wait(call, WAIT_IPC, false);
    memcpy(bytes + used, &header, sizeof header);
    if (!call_read(call, call->arguments[1] + call->word, bytes + used + sizeof header,
                   header.size))
        return call->failure;
    replace_contents(call, queue, bytes, used + sizeof header + header.size);
    return 0;
}

// The offset of the first message of a type, of any for 0, or of the lowest up to -wanted.
static size_t choose_message(const uint8_t *bytes, size_t used, int64_t wanted,
                             MessageHeader *chosen) {
    size_t found = used;
    MessageHeader header;
    for (size_t offset = 0; offset < used; offset += sizeof header + header.size) {
        memcpy(&header, bytes + offset, sizeof header);
        bool fits = wanted < 0 ? -header.type >= wanted : !wanted || header.type == wanted;
        if (fits && (found == used || (wanted < 0 && header.type < chosen->type))) {
            found = offset;
            *chosen = header;
        }
    }
    return found;
}

static int64_t sys_msgrcv(Call *call) {
    InodeNumber queue = find_object(call, IPC_QUEUE);
    if (!queue)
        return call->failure;
    uint8_t bytes[QUEUE_CAPACITY];
    MessageHeader header = {0};
    size_t used = inode_read(call->files, queue, 0, bytes, sizeof bytes);
    size_t start = choose_message(bytes, used, call_long(call, 3), &header);
    if (start == used)
        return call_int(call, 4) & NO_WAIT ? -LINUX_ENOMSG : call_wait(call, WAIT_IPC, false);
    if (header.size > call->arguments[2] && !(call_int(call, 4) & CUT_SHORT))
        return -LINUX_E2BIG;
    size_t size = smaller(header.size, call->arguments[2]);
    if (!call_write(call, call->arguments[1], &header.type, call->word) ||
        !call_write(call, call->arguments[1] + call->word, bytes + start + sizeof header, size))
        return call->failure;
    size_t end = start + sizeof header + header.size;
    memmove(bytes + start, bytes + end, used - end);
    replace_contents(call, queue, bytes, used - (end - start));
    return (int64_t)size;
}

static int64_t sys_msgctl(Call *call) {
    return remove_object(call, IPC_QUEUE, call_int(call, 1));
}

// i386 reaches all of the above through one call. The digits say which of its arguments each of
// theirs is; 6 and 7 are the two words that its argument 4 points at.
static int64_t sys_ipc(Call *call) {
    enum { ATTACH = 21 };
    static const struct {
        int64_t (*handle)(Call *call);
        const char *order;
    } calls[] = {
        [1] = {sys_semop, "142"},       [2] = {sys_semget, "123"},   [3] = {sys_semctl, "1236"},
        [4] = {sys_semtimedop, "1425"}, [11] = {sys_msgsnd, "1423"}, [12] = {sys_msgrcv, "16273"},
        [13] = {sys_msgget, "12"},      [14] = {sys_msgctl, "12"},   [ATTACH] = {sys_shmat, "142"},
        [22] = {sys_shmdt, "4"},        [23] = {sys_shmget, "123"},  [24] = {sys_shmctl, "12"},
    };
    size_t number = call->arguments[0] & 0xffff;
    if (number >= COUNT_OF(calls) || !calls[number].handle)
        return -LINUX_ENOSYS;
    const char *order = calls[number].order;
    uint64_t given[8] = {0};
    memcpy(given, call->arguments, sizeof call->arguments);
    size_t pointed_at = (strchr(order, '6') != NULL) + (strchr(order, '7') != NULL);
    if (given[4] && !call_read_words(call, given[4], call->word, given + 6, pointed_at))
        return call->failure;
    Call inner = *call;
    for (size_t i = 0; order[i]; i++)
        inner.arguments[i] = given[order[i] - '0'];
    int64_t result = calls[number].handle(&inner);
    return number == ATTACH && result > 0 ? call_reply(call, given[3], &result, call->word)
                                          : result;
}

const SystemCallEntry ipc_calls[] = {
    {"shmget", sys_shmget, {29, 395}, 0},
    {"shmat", sys_shmat, {30, 397}, 0},
    {"shmctl", sys_shmctl, {31, 396}, 0},
    {"shmdt", sys_shmdt, {67, 398}, 0},
    {"semget", sys_semget, {64, 393}, 0},
    {"semop", sys_semop, {65, NO_NUMBER}, 0},
    {"semtimedop", sys_semtimedop, {220, NO_NUMBER}, 420},
    {"semctl", sys_semctl, {66, 394}, 0},
    {"msgget", sys_msgget, {68, 399}, 0},
    {"msgsnd", sys_msgsnd, {69, 400}, 0},
    {"msgrcv", sys_msgrcv, {70, 401}, 0},
    {"msgctl", sys_msgctl, {71, 402}, 0},
    {"ipc", sys_ipc, {NO_NUMBER, 117}, 0},
    {0},
};
