#include "emulator/linux/memory/shared.h"

#include "emulator/linux/memory/mirrors.h"

static void reconcile(Process *process, const Mapping *mapping, bool publish) {
    FileSystem *files = process->machine->files;
    Engine *engine = process_engine(process);
    uint64_t file_size = inode_get(files, mapping->inode)->size;
    uint64_t offset = mapping->offset;
    for (GuestAddress page = mapping->start; page < mapping->end && offset < file_size;
         page += GUEST_PAGE_SIZE, offset += GUEST_PAGE_SIZE) {
        uint8_t in_memory[GUEST_PAGE_SIZE];
        uint8_t in_file[GUEST_PAGE_SIZE];
        size_t size = smaller(GUEST_PAGE_SIZE, file_size - offset);
        process->machine->effort += EFFORT_OF_PAGE;
        inode_load(files, mapping->inode, offset, in_file, size);
        if (engine_read(engine, page, in_memory, size) != ACCESS_OK ||
            memcmp(in_memory, in_file, size) == 0)
            continue;
        if (!publish)
            engine_patch(engine, page, in_file, size);
        else if (inode_write(files, mapping->inode, offset, in_memory, size))
            inode_change(files, mapping->inode)->written = true;
    }
}

static void reconcile_all(Process *process, bool publish) {
    if (!process->has_shared_mappings || !process_is_alive(process))
        return;
    for (const Mapping *mapping = process_mapping_from(process, 0); mapping;
         mapping = process_mapping_from(process, mapping->end))
        if (mapping->shared && (!publish || mapping->protection & PROTECT_WRITE))
            reconcile(process, mapping, publish);
}

void shared_memory_publish(Process *process) {
    mirrors_settle(process->machine);
    if (process == process->machine->current->process)
        reconcile_all(process, true);
}

void shared_memory_refresh(Process *process) {
    reconcile_all(process, false);
    if (process->has_shared_mappings && process_is_alive(process))
        mirrors_watch(process);
}
