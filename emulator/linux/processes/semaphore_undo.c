#include "emulator/linux/processes/semaphore_undo.h"

#include "emulator/linux/processes/scheduler.h"

static uint64_t key_of(InodeNumber set, uint32_t index) {
    return (uint64_t)set << 32 | index;
}

void semaphore_undo_note(Process *process, InodeNumber set, uint16_t index, int change) {
    *(int64_t *)ordered_map_put(&process->semaphore_undos, key_of(set, index)) -= change;
}

void semaphore_undo_forget(Machine *machine, InodeNumber set, uint32_t first, uint32_t end) {
    for (size_t i = 0; i < machine->processes.count; i++) {
        OrderedMap *undos = &machine->processes.items[i]->semaphore_undos;
        uint64_t key;
        while (ordered_map_at_or_above(undos, key_of(set, first), &key) && key < key_of(set, end))
            ordered_map_remove(undos, key);
    }
}

void semaphore_undo_apply(Process *process) {
    FileSystem *files = process->machine->files;
    const int64_t *change;
    for (uint64_t key = 0; (change = ordered_map_at_or_above(&process->semaphore_undos, key, &key));
         key++) {
        uint16_t value;
        uint64_t offset = (uint32_t)key * sizeof value;
        inode_load(files, key >> 32, offset, &value, sizeof value);
        value = value + *change < 0 ? 0 : smaller(value + *change, SEMAPHORE_MAX_VALUE);
        inode_store(files, key >> 32, offset, &value, sizeof value);
    }
    if (process->semaphore_undos.count)
        scheduler_wake(process->machine, WAIT_IPC);
    ordered_map_clear(&process->semaphore_undos);
}
