#include "emulator/linux/files/open_files.h"

#include "emulator/linux/files/record_locks.h"
#include "emulator/linux/processes/scheduler.h"

static OpenFile *change(Machine *machine, uint64_t id) {
    return ordered_map_put(&machine->state.open_files, id);
}

OpenFile *open_file_change(Machine *machine, const OpenFile *file) {
    return change(machine, file->id);
}

static void attach(Process *process, int descriptor, Descriptor entry) {
    *(Descriptor *)ordered_map_put(&process->descriptors, descriptor) = entry;
    change(process->machine, entry.file)->references++;
}

static void count_pipe_ends(Machine *machine, Inode *inode, unsigned flags, int added) {
    PipeState *pipe = &inode->pipe;
    pipe->readers += added * open_for_reading(flags);
    pipe->writers += added * open_for_writing(flags);
    pipe->read_opens += added > 0 && open_for_reading(flags);
    pipe->write_opens += added > 0 && open_for_writing(flags);
    if (!pipe->readers && !pipe->writers)
        inode->size = 0;
    scheduler_wake(machine, WAIT_PIPE);
}

static void count_holder(Machine *machine, const OpenFile *file, int added) {
    Inode *inode = inode_change(machine->files, file->inode);
    inode->holds += added;
    if (inode->kind == INODE_PIPE)
        count_pipe_ends(machine, inode, file->flags, added);
    inode_collect(machine->files, file->inode);
}

int descriptor_free_from(const Process *process, int lowest) {
    int limit = (int)smaller(process->limits[RESOURCE_DESCRIPTORS].soft, QUOTA_DESCRIPTORS);
    for (int descriptor = lowest; descriptor < limit; descriptor++)
        if (!ordered_map_get(&process->descriptors, descriptor))
            return descriptor;
    return -LINUX_EMFILE;
}

int descriptor_open(Process *process, InodeNumber inode, unsigned flags) {
    enum { ONLY_FOR_OPENING = LINUX_O_CREAT | LINUX_O_EXCL | LINUX_O_TRUNC | LINUX_O_CLOEXEC };
    Machine *machine = process->machine;
    int descriptor = descriptor_free_from(process, 0);
    if (descriptor < 0) {
        inode_collect(machine->files, inode);
        return descriptor;
    }
    OpenFile file = {++machine->state.last_serial, inode, .flags = flags & ~ONLY_FOR_OPENING};
    *change(machine, file.id) = file;
    count_holder(machine, &file, 1);
    attach(process, descriptor, (Descriptor){file.id, flags & LINUX_O_CLOEXEC});
    return descriptor;
}

bool descriptor_file(const Process *process, int descriptor, OpenFile *file) {
    const Descriptor *entry = ordered_map_get(&process->descriptors, descriptor);
    if (entry)
        *file =
            *(const OpenFile *)ordered_map_get(&process->machine->state.open_files, entry->file);
    return entry != NULL;
}

void descriptor_duplicate(Process *process, int from, int to, bool close_on_exec) {
    uint64_t file = ((const Descriptor *)ordered_map_get(&process->descriptors, from))->file;
    descriptor_close(process, to);
    attach(process, to, (Descriptor){file, close_on_exec});
}

bool descriptor_close(Process *process, int descriptor) {
    Machine *machine = process->machine;
    OpenFile file;
    if (!descriptor_file(process, descriptor, &file))
        return false;
    ordered_map_remove(&process->descriptors, descriptor);
    // POSIX: closing any descriptor of a file gives up all the process's locks on it.
    record_locks_set(machine, (RecordLock){file.inode, process->id, RECORD_UNLOCKED, 0, NEVER});
    if (--change(machine, file.id)->references)
        return true;
    ordered_map_remove(&machine->state.open_files, file.id);
    count_holder(machine, &file, -1);
    if (file.lock)
        scheduler_wake(machine, WAIT_FILE_LOCK);
    return true;
}

void descriptors_close_all(Process *process, bool only_close_on_exec) {
    const Descriptor *entry;
    for (uint64_t key = 0; (entry = ordered_map_at_or_above(&process->descriptors, key, &key));
         key++)
        if (entry->close_on_exec || !only_close_on_exec)
            descriptor_close(process, (int)key);
}

void descriptors_inherit(Process *child, const Process *parent) {
    child->descriptors = ordered_map_copy(&parent->descriptors);
    const Descriptor *entry;
    for (uint64_t key = 0; (entry = ordered_map_at_or_above(&child->descriptors, key, &key)); key++)
        change(child->machine, entry->file)->references++;
}
