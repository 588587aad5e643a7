#include "emulator/linux/files/record_locks.h"

#include "emulator/linux/processes/scheduler.h"

// The first lock at or after `*key`. Looking is counted, since there may be thousands.
static const RecordLock *lock_from(Machine *machine, uint64_t *key) {
    machine->effort++;
    return ordered_map_at_or_above(&machine->state.record_locks, *key, key);
}

const RecordLock *record_locks_conflict(Machine *machine, const RecordLock *wanted) {
    const RecordLock *held;
    for (uint64_t key = 0; (held = lock_from(machine, &key)); key++)
        if (held->inode == wanted->inode && held->owner != wanted->owner &&
            held->start < wanted->end && wanted->start < held->end &&
            (held->kind == RECORD_WRITE || wanted->kind == RECORD_WRITE))
            return held;
    return NULL;
}

static void add(Machine *machine, RecordLock lock, uint64_t start, uint64_t end) {
    lock.start = start;
    lock.end = end;
    if (start < end && lock.kind != RECORD_UNLOCKED)
        *(RecordLock *)ordered_map_put(&machine->state.record_locks, ++machine->state.last_serial) =
            lock;
}

void record_locks_set(Machine *machine, RecordLock wanted) {
    uint64_t newest = machine->state.last_serial;
    const RecordLock *found;
    for (uint64_t key = 0; (found = lock_from(machine, &key)) && key <= newest; key++) {
        RecordLock held = *found;
        if (held.inode != wanted.inode || held.owner != wanted.owner || held.end < wanted.start ||
            wanted.end < held.start)
            continue;
        ordered_map_remove(&machine->state.record_locks, key);
        if (held.kind == wanted.kind) {
            wanted.start = smaller(wanted.start, held.start);
            wanted.end = held.end > wanted.end ? held.end : wanted.end;
        } else {
            add(machine, held, held.start, wanted.start);
            add(machine, held, wanted.end, held.end);
            scheduler_wake(machine, WAIT_FILE_LOCK);
        }
    }
    add(machine, wanted, wanted.start, wanted.end);
}
