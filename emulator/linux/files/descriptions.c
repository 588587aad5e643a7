#include "emulator/linux/files/descriptions.h"

#include <stdio.h>

#include "emulator/linux/files/open_files.h"
#include "emulator/linux/files/paths.h"

bool description_of(const Process *process, int descriptor, FileDescription *description) {
    OpenFile file;
    if (descriptor < 0 || !descriptor_file(process, descriptor, &file))
        return false;
    *description = (FileDescription){.reads = open_for_reading(file.flags),
                                     .writes = open_for_writing(file.flags)};
    const FileSystem *files = machine_files(process_machine(process));
    const Inode *inode = inode_get(files, file.inode);
    char path[LINUX_PATH_MAX];
    if (inode->kind == INODE_DEVICE && inode->device <= DEVICE_TERMINAL)
        description->kind = "the console";
    else if (path_of(files, file.inode, path))
        snprintf(description->name, sizeof description->name, "%s", strrchr(path, '/') + 1);
    else
        description->kind = inode->kind == INODE_PIPE ? "a pipe" : "a file without a name";
    return true;
}
