// From paths to inodes, and back.
#ifndef MEMWALK_LINUX_FILES_PATHS_H
#define MEMWALK_LINUX_FILES_PATHS_H

#include "emulator/linux/files/inodes.h"

// A name in a directory, whether or not anything has that name yet.
typedef struct {
    InodeNumber directory;
    InodeNumber inode; // 0 if the name is free.
    char name[LINUX_NAME_MAX + 1];
} Place;

// Returns 0 or a negative errno. A missing last part is no error. `follow` is for a link there.
int path_resolve(const FileSystem *files, InodeNumber start, const char *path, bool follow,
                 Place *place);
// The same, but the file must exist.
int path_find(const FileSystem *files, InodeNumber start, const char *path, bool follow,
              Place *place);
// Writes the absolute path of an inode. False if it has none, or it does not fit.
bool path_of(const FileSystem *files, InodeNumber inode, char path[LINUX_PATH_MAX]);

#endif
