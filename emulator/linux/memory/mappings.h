// A process's list of mappings, kept in step with its engine. Ranges are whole pages.
#ifndef MEMWALK_LINUX_MEMORY_MAPPINGS_H
#define MEMWALK_LINUX_MEMORY_MAPPINGS_H

#include "emulator/linux/kernel.h"

// Linux's usual vm.mmap_min_addr.
enum { LOWEST_MAPPING = 0x10000 };

GuestAddress mappings_address_limit(CpuMode mode);
// Whether a range lies in the process's address space at all.
bool mappings_can_hold(const Process *process, GuestAddress start, uint64_t size);
bool mappings_are_free(const Process *process, GuestAddress start, GuestAddress end);
// The start of the highest gap of this size below `top`, or 0.
GuestAddress mappings_find_gap(const Process *process, GuestAddress top, uint64_t size);

// From `start` to `end`, or to the mapping's own end if that comes first.
Mapping mapping_part(const Mapping *mapping, GuestAddress start, GuestAddress end);
// Where the pages begin that lie beyond the file's end. The mapping's own end if there are none.
GuestAddress mapping_past_file(const Mapping *mapping);

// Replaces what was there. `blob` may be NULL, for zeros. False means out of memory.
bool mappings_add(Process *process, Mapping mapping, Blob *blob, uint64_t blob_offset);
void mappings_remove(Process *process, GuestAddress start, GuestAddress end);
// False if it met a hole, where it stops.
bool mappings_protect(Process *process, GuestAddress start, GuestAddress end, unsigned protection);
// Takes a whole mapping, with a new `file_end`.
void mappings_update(Process *process, Mapping mapping);
// The range lies within one mapping, and the destination is free.
void mappings_move(Process *process, GuestAddress start, GuestAddress end, GuestAddress to);
// Extends the main stack down to an address, if it may. False if nothing changed.
bool mappings_grow_stack(Process *process, GuestAddress address);

// mmap, for a file or, with inode 0, for anonymous memory.
typedef struct {
    GuestAddress address;
    uint64_t size;
    unsigned protection;
    unsigned flags;
    InodeNumber inode;
    uint64_t offset;
} MapRequest;

int64_t memory_map(Process *process, const MapRequest *request);
// Brings every process's mappings of a file into line with its new size.
void memory_follow_file(Machine *machine, InodeNumber inode, uint64_t old_size);

#endif
