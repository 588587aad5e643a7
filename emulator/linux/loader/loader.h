// exec: from a file to a process about to run its first instruction, laid out as Linux does.
#ifndef MEMWALK_LINUX_LOADER_LOADER_H
#define MEMWALK_LINUX_LOADER_LOADER_H

#include "emulator/linux/elf.h"
#include "emulator/linux/kernel.h"

typedef struct {
    InodeNumber inode;
    Blob *blob;
    Elf elf;
    GuestAddress lowest; // The pages that its segments span, in the file's own addresses.
    GuestAddress highest;
} ProgramFile;

typedef struct {
    ProgramFile program;
    ProgramFile interpreter;           // Zeroed for a static program.
    char refusal[STATUS_MESSAGE_SIZE]; // Completes "It cannot run: ...".
} Executable;

// The strings of argv and then of the environment, each with its null byte.
typedef struct {
    const char *path;
    VECTOR(char) strings;
    size_t argument_count;
    size_t environment_count;
} ProgramArguments;

// Checks all that can be checked before the old program is given up. Returns 0, a negative errno
// with `refusal` set, or RESULT_NEEDS_FILE. Close it whatever the result.
int executable_open(Executable *executable, FileSystem *files, InodeNumber directory,
                    const char *path);
void executable_close(Executable *executable);
// What a file is, such as "a Windows program", or NULL if it is a program for x86 Linux.
const char *executable_other_kind(const uint8_t *bytes, size_t size);

// Gives the process a new space, and its loaded thread new registers. False means out of memory.
bool loader_load(Process *process, const Executable *executable, const ProgramArguments *arguments);
// Maps a vDSO and returns its address, or 0 if the process gets none.
GuestAddress loader_map_vdso(Process *process);
// Builds argv, the environment and the auxiliary vector below `layout.stack_top`.
bool loader_build_stack(Process *process, const Executable *executable,
                        const ProgramArguments *arguments);
// Applies the process's resource limit to its main stack.
void loader_limit_stack(Process *process);
// With ASLR on, a random number below `bound`; otherwise 0.
uint64_t loader_jitter(Machine *machine, uint64_t bound);

// Tells the observers of a new program. False if its files have to arrive first.
bool announce_program(Process *process);
// Whether all of a file has arrived, or no observer wants it.
bool announce_is_ready(Machine *machine, InodeNumber inode);
// Tells the observers of the library whose code is at this place in the file and in memory.
void announce_library(Process *process, InodeNumber inode, uint64_t offset, GuestAddress address);

#endif
