// What a process has open, in words for a reader.
#ifndef MEMWALK_LINUX_FILES_DESCRIPTIONS_H
#define MEMWALK_LINUX_FILES_DESCRIPTIONS_H

#include "emulator/linux/process.h"

enum { DESCRIPTION_NAME_SIZE = 256 };

typedef struct {
    bool reads;
    bool writes;
    const char *kind;                 // Such as "a pipe"; NULL for a file that has a name.
    char name[DESCRIPTION_NAME_SIZE]; // Without its folder.
} FileDescription;

// False if the descriptor is not open.
bool description_of(const Process *process, int descriptor, FileDescription *description);

#endif
