// The locks of fcntl and lockf: on a range of a file's bytes, and owned by a process. One process's
// locks on a file never overlap, and those of one kind never touch.
#ifndef MEMWALK_LINUX_FILES_RECORD_LOCKS_H
#define MEMWALK_LINUX_FILES_RECORD_LOCKS_H

#include "emulator/linux/kernel.h"

// The values of l_type.
typedef enum { RECORD_READ, RECORD_WRITE, RECORD_UNLOCKED } RecordLockKind;

typedef struct {
    InodeNumber inode;
    int owner; // A process's id.
    RecordLockKind kind;
    uint64_t start;
    uint64_t end; // NEVER for the rest of the file, however it grows.
} RecordLock;

// Another process's lock that stands in the way, or NULL.
const RecordLock *record_locks_conflict(Machine *machine, const RecordLock *wanted);
// Replaces whatever the owner holds in that range.
void record_locks_set(Machine *machine, RecordLock wanted);

#endif
