#include "emulator/linux/files/proc.h"

#include <inttypes.h>
#include <stdio.h>

// The process whose file of this name the path is, or NULL.
static const Process *owner_of(const Process *reader, const char *path, const char *name) {
    static const char folder[] = "/proc/";
    static const char self[] = "self/";
    if (strncmp(path, folder, strlen(folder)) != 0)
        return NULL;
    path += strlen(folder);
    if (strncmp(path, self, strlen(self)) == 0)
        return strcmp(path + strlen(self), name) == 0 ? reader : NULL;
    char *rest;
    long id = strtol(path, &rest, 10);
    const ProcessList *processes = &reader->machine->processes;
    for (size_t i = 0; i < processes->count; i++)
        if (processes->items[i]->id == id && *rest == '/' && strcmp(rest + 1, name) == 0)
            return processes->items[i];
    return NULL;
}

const char *proc_program_path(const Process *reader, const char *path) {
    const Process *process = owner_of(reader, path, "exe");
    return process ? process->path : NULL;
}

static char *describe_mapping(const Mapping *mapping) {
    char fields[80];
    snprintf(fields, sizeof fields,
             "%08" PRIx64 "-%08" PRIx64 " %c%c%c%c %08" PRIx64 " 00:%02x %u ", mapping->start,
             mapping->end, mapping->protection & PROTECT_READ ? 'r' : '-',
             mapping->protection & PROTECT_WRITE ? 'w' : '-',
             mapping->protection & PROTECT_EXECUTE ? 'x' : '-', mapping->shared ? 's' : 'p',
             mapping->offset, mapping->inode != 0, (unsigned)mapping->inode);
    return memory_format("%-*s%s\n", *mapping->name ? 73 : 0, fields, mapping->name);
}

InodeNumber proc_make_file(const Process *reader, const char *path) {
    const Process *process = owner_of(reader, path, "maps");
    if (!process)
        return 0;
    FileSystem *files = reader->machine->files;
    InodeNumber inode = inode_create(files, INODE_FILE, 0444);
    for (const Mapping *mapping = process_mapping_from(process, 0); mapping;
         mapping = process_mapping_from(process, mapping->end)) {
        char *line = describe_mapping(mapping);
        inode_write(files, inode, inode_get(files, inode)->size, line, strlen(line));
        reader->machine->effort += EFFORT_OF_CALL;
        free(line);
    }
    return inode;
}
