// The few files of /proc that there are. They have no names in the tree, and are made on demand.
#ifndef MEMWALK_LINUX_FILES_PROC_H
#define MEMWALK_LINUX_FILES_PROC_H

#include "emulator/linux/kernel.h"

// If the path is /proc/PID/exe, that process's program; otherwise NULL.
const char *proc_program_path(const Process *reader, const char *path);
// If the path is /proc/PID/maps, a new inode that holds the list; otherwise 0.
InodeNumber proc_make_file(const Process *reader, const char *path);

#endif
