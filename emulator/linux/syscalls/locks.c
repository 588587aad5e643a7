// Locks on files: flock, and fcntl's commands for ranges.
#include "emulator/linux/files/record_locks.h"
#include "emulator/linux/processes/scheduler.h"
#include "emulator/linux/syscalls/call.h"

enum { FLOCK_SHARED = 1, FLOCK_EXCLUSIVE = 2, FLOCK_NO_WAIT = 4, FLOCK_UNLOCK = 8 };
// i386 has the three again from GET_LOCK_64, with 64-bit offsets.
enum { GET_LOCK = 5, SET_LOCK, SET_LOCK_WAITING, GET_LOCK_64 = 12 };
enum { START, LENGTH };

static bool lock_conflicts(const Machine *machine, const OpenFile *file, int lock) {
    const OpenFile *other;
    for (uint64_t id = 0; (other = ordered_map_at_or_above(&machine->state.open_files, id, &id));
         id++)
        if (other->id != file->id && other->inode == file->inode && other->lock &&
            (other->lock | lock) & FLOCK_EXCLUSIVE)
            return true;
    return false;
}

static int64_t sys_flock(Call *call) {
    OpenFile file;
    int lock = call_int(call, 1) & ~FLOCK_NO_WAIT;
    if (!descriptor_file(call->process, call_int(call, 0), &file))
        return -LINUX_EBADF;
    if (lock != FLOCK_SHARED && lock != FLOCK_EXCLUSIVE && lock != FLOCK_UNLOCK)
        return -LINUX_EINVAL;
    if (file.lock) {
        open_file_change(call->machine, &file)->lock = 0;
        scheduler_wake(call->machine, WAIT_FILE_LOCK);
    }
    if (lock == FLOCK_UNLOCK)
        return 0;
    if (lock_conflicts(call->machine, &file, lock))
        return call_int(call, 1) & FLOCK_NO_WAIT ? -LINUX_EAGAIN
                                                 : call_wait(call, WAIT_FILE_LOCK, true);
    open_file_change(call->machine, &file)->lock = lock;
    return 0;
}

// A struct flock is a kind and an origin of 16 bits each, two offsets of `size` bytes from the next
// word on, and a process's id.
static bool read_lock(Call *call, const OpenFile *file, size_t size, RecordLock *lock) {
    uint16_t head[2];
    uint64_t range[2];
    if (!call_read(call, call->arguments[2], head, sizeof head) ||
        !call_read_words(call, call->arguments[2] + call->word, size, range, 2))
        return false;
    const uint64_t origins[] = {0, file->offset, inode_get(call->files, file->inode)->size};
    if (head[0] > RECORD_UNLOCKED || head[1] >= COUNT_OF(origins))
        return call_fail(call, -LINUX_EINVAL);
    for (size_t i = 0; size == 4 && i < 2; i++)
        range[i] = (uint64_t)(int32_t)range[i];
    uint64_t from = origins[head[1]] + range[START];
    uint64_t to = range[LENGTH] ? from + range[LENGTH] : NEVER;
    bool backwards = (int64_t)range[LENGTH] < 0;
    *lock = (RecordLock){file->inode, call->process->id, head[0], backwards ? to : from,
                         backwards ? from : to};
    return ((int64_t)from >= 0 && (int64_t)lock->start >= 0) || call_fail(call, -LINUX_EINVAL);
}

static int64_t report_conflict(Call *call, size_t size, const RecordLock *held) {
    GuestAddress address = call->arguments[2];
    if (!held)
        return call_reply(call, address, &(uint16_t){RECORD_UNLOCKED}, sizeof(uint16_t));
    const uint16_t head[2] = {held->kind, 0};
    const uint64_t range[2] = {held->start, held->end == NEVER ? 0 : held->end - held->start};
    if (!call_write(call, address, head, sizeof head) ||
        !call_write_words(call, address + call->word, size, range, 2))
        return call->failure;
    return call_reply(call, address + call->word + 2 * size, &held->owner, sizeof held->owner);
}

// While a thread waits for a range, its `progress` is the id of the process that holds it.
static int awaited_owner(Machine *machine, int waiter) {
    ThreadCursor cursor = {0};
    for (const Thread *thread; (thread = scheduler_next_thread(machine, &cursor));
         machine->effort++)
        if (thread->process->id == waiter && thread->wait == WAIT_FILE_LOCK &&
            thread->call.progress)
            return (int)thread->call.progress;
    return 0;
}

static int64_t wait_for_owner(Call *call, int owner) {
    enum { LONGEST_CYCLE = 11 }; // Linux looks no further.
    call->state->progress = (uint64_t)owner;
    for (int i = 0; i < LONGEST_CYCLE && (owner = awaited_owner(call->machine, owner)); i++)
        if (owner == call->process->id)
            return -LINUX_EDEADLK;
    return call_wait(call, WAIT_FILE_LOCK, true);
}

int64_t call_control_lock(Call *call, const OpenFile *file) {
    int command = call_int(call, 1);
    size_t size = call->word;
    if (size == 4 && command >= GET_LOCK_64) {
        command -= GET_LOCK_64 - GET_LOCK;
        size = 8;
    }
    RecordLock wanted = {0};
    if (command < GET_LOCK || command > SET_LOCK_WAITING)
        return -LINUX_EINVAL;
    if (!read_lock(call, file, size, &wanted))
        return call->failure;
    bool unlocks = wanted.kind == RECORD_UNLOCKED;
    const RecordLock *held = unlocks ? NULL : record_locks_conflict(call->machine, &wanted);
    if (command == GET_LOCK)
        return unlocks ? -LINUX_EINVAL : report_conflict(call, size, held);
    if (!unlocks &&
        !(wanted.kind == RECORD_READ ? open_for_reading : open_for_writing)(file->flags))
        return -LINUX_EBADF;
    if (held)
        return command == SET_LOCK ? -LINUX_EAGAIN : wait_for_owner(call, held->owner);
    // Unlocking the middle of a range adds a lock too, so only a whole file's is always allowed.
    if (call->machine->state.record_locks.count >= QUOTA_RECORD_LOCKS &&
        (wanted.start || wanted.end != NEVER || !unlocks))
        return -LINUX_ENOLCK;
    record_locks_set(call->machine, wanted);
    return 0;
}

const SystemCallEntry lock_calls[] = {
    {"flock", sys_flock, {73, 143}, 0},
    {0},
};
