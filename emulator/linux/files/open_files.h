// A descriptor belongs to a process and names an open file. An open file holds an inode and an
// offset, and is shared by dup and fork. Pointers to either last until the next change to one.
#ifndef MEMWALK_LINUX_FILES_OPEN_FILES_H
#define MEMWALK_LINUX_FILES_OPEN_FILES_H

#include "emulator/linux/kernel.h"

enum { PIPE_CAPACITY = 65536 };

typedef struct {
    uint64_t id;
    InodeNumber inode;
    unsigned flags;
    uint64_t offset;
    unsigned references;
    int lock; // What flock has granted, or 0.
} OpenFile;

typedef struct {
    uint64_t file;
    bool close_on_exec;
} Descriptor;

// These two return the lowest free descriptor (from `lowest` on), or -EMFILE.
int descriptor_open(Process *process, InodeNumber inode, unsigned flags);
int descriptor_free_from(const Process *process, int lowest);
// Makes `to` name the same open file as `from`, closing it first.
void descriptor_duplicate(Process *process, int from, int to, bool close_on_exec);
// False if it was not open.
bool descriptor_close(Process *process, int descriptor);
void descriptors_close_all(Process *process, bool only_close_on_exec);
void descriptors_inherit(Process *child, const Process *parent);

// False if the descriptor is not open.
bool descriptor_file(const Process *process, int descriptor, OpenFile *file);
OpenFile *open_file_change(Machine *machine, const OpenFile *file);

static inline bool open_for_reading(unsigned flags) {
    return (flags & LINUX_O_ACCMODE) != LINUX_O_WRONLY;
}

static inline bool open_for_writing(unsigned flags) {
    return (flags & LINUX_O_ACCMODE) != LINUX_O_RDONLY;
}

#endif
