// brk, mmap and their family: the checks and the placement that Linux applies.
#include "emulator/linux/files/paths.h"
#include "emulator/linux/memory/mappings.h"
#include "emulator/linux/memory/mirrors.h"
#include "emulator/linux/memory/shared.h"

enum { MREMAP_MAY_MOVE = 1, MREMAP_TO_ADDRESS = 2 };
enum { ADVICE_DONT_NEED = 4, ADVICE_LAST = 25 };
enum { PROTECT_ALL = 7, PROTECT_GROWS_DOWN = 0x1000000 };

// x86 has no pages that can be written or run but not read.
static unsigned effective_protection(unsigned protection) {
    return protection & PROTECT_ALL ? (protection & PROTECT_ALL) | PROTECT_READ : PROTECT_NONE;
}

// Applies what the program has set with setrlimit.
static bool may_grow(const Process *process, uint64_t added) {
    uint64_t space_limit = process->limits[RESOURCE_SPACE].soft;
    uint64_t data_limit = process->limits[RESOURCE_DATA].soft;
    if (space_limit == NEVER && data_limit == NEVER)
        return true;
    uint64_t space = added;
    uint64_t data = added;
    for (const Mapping *mapping = process_mapping_from(process, 0); mapping;
         mapping = process_mapping_from(process, mapping->end)) {
        space += mapping->end - mapping->start;
        if (mapping->protection & PROTECT_WRITE && mapping->kind != MAPPING_STACK)
            data += mapping->end - mapping->start;
    }
    return space <= space_limit && data <= data_limit;
}

static bool grow_heap(Process *process, GuestAddress from, GuestAddress to) {
    Mapping added = {from, to, PROTECT_READ | PROTECT_WRITE, MAPPING_HEAP, .name = "[heap]"};
    return to - from <= QUOTA_REQUEST && may_grow(process, to - from) &&
           mappings_are_free(process, from, to + GUEST_PAGE_SIZE) &&
           mappings_add(process, added, NULL, 0);
}

GuestAddress process_brk(Process *process, GuestAddress address) {
    ProcessLayout *layout = &process->layout;
    if (address < layout->break_start || !mappings_can_hold(process, address, 0))
        return layout->break_end;
    GuestAddress old_end = page_ceiling(layout->break_end);
    GuestAddress new_end = page_ceiling(address);
    if (new_end < old_end)
        mappings_remove(process, new_end, old_end);
    if (new_end <= old_end || grow_heap(process, old_end, new_end))
        layout->break_end = address;
    return layout->break_end;
}

static int64_t choose_address(const Process *process, const MapRequest *request, uint64_t size) {
    GuestAddress hint = page_floor(request->address);
    bool fits = mappings_can_hold(process, hint, size);
    if (request->flags & (LINUX_MAP_FIXED | LINUX_MAP_FIXED_NOREPLACE)) {
        if (hint != request->address)
            return -LINUX_EINVAL;
        if (!fits || hint < LOWEST_MAPPING)
            return fits ? -LINUX_EPERM : -LINUX_ENOMEM;
        if (request->flags & LINUX_MAP_FIXED_NOREPLACE &&
            !mappings_are_free(process, hint, hint + size))
            return -LINUX_EEXIST;
        return (int64_t)hint;
    }
    if (hint >= LOWEST_MAPPING && fits && mappings_are_free(process, hint, hint + size))
        return (int64_t)hint;
    GuestAddress top = request->flags & LINUX_MAP_32BIT ? 0x80000000 : process->mapping_top;
    GuestAddress gap = mappings_find_gap(process, top, size);
    return gap ? (int64_t)gap : -LINUX_ENOMEM;
}

// The inode is held until the machine goes, which spares counting the pieces of split mappings.
static int64_t add_shared(Process *process, Mapping mapping) {
    FileSystem *files = process->machine->files;
    if (!mapping.inode) {
        if (mapping.end - mapping.start > QUOTA_FILE_BYTES)
            return -LINUX_ENOMEM;
        mapping.inode = inode_create(files, INODE_FILE, 0600);
        inode_resize(files, mapping.inode, mapping.end - mapping.start);
    }
    Inode *inode = inode_change(files, mapping.inode);
    inode->holds += !inode->shared;
    inode->shared = mapping.shared = process->has_shared_mappings = true;
    if (!mappings_add(process, mapping, NULL, 0))
        return -LINUX_ENOMEM;
    shared_memory_refresh(process);
    return 0;
}

static int64_t add_private(Process *process, Mapping mapping) {
    FileSystem *files = process->machine->files;
    if (!inode_get(files, mapping.inode))
        return mappings_add(process, mapping, NULL, 0) ? 0 : -LINUX_ENOMEM;
    uint64_t size = mapping.end - mapping.start;
    uint64_t offset = mapping.offset;
    Blob *blob = inode_blob(files, mapping.inode, &offset, size);
    process->machine->effort += blob->arrived ? 0 : blob->size;
    // Writable pages arrive first, so that a system call never stops after it has had an effect.
    int64_t result = RESULT_NEEDS_FILE;
    if (!(mapping.protection & PROTECT_WRITE) || blob_require(blob, offset, size))
        result = mappings_add(process, mapping, blob, offset) ? 0 : -LINUX_ENOMEM;
    blob_release(blob);
    return result;
}

static int64_t add(Process *process, Mapping mapping) {
    return mapping.shared ? add_shared(process, mapping) : add_private(process, mapping);
}

static Mapping describe(Process *process, const MapRequest *request, GuestAddress start) {
    Mapping mapping = {start, start + page_ceiling(request->size),
                       effective_protection(request->protection),
                       .shared = request->flags & LINUX_MAP_SHARED};
    if (!request->inode)
        return mapping;
    char path[LINUX_PATH_MAX];
    Machine *machine = process->machine;
    mapping.kind = MAPPING_FILE;
    mapping.inode = request->inode;
    mapping.offset = request->offset;
    if (path_of(machine->files, request->inode, path))
        mapping.name = machine_intern(machine, path);
    if (inode_get(machine->files, request->inode)->mounted)
        mapping.shared = false;
    else
        inode_change(machine->files, request->inode)->mapped = true;
    return mapping;
}

int64_t memory_map(Process *process, const MapRequest *request) {
    if (!request->size || request->offset % GUEST_PAGE_SIZE || (int64_t)request->offset < 0 ||
        !(request->flags & (LINUX_MAP_SHARED | LINUX_MAP_PRIVATE)))
        return -LINUX_EINVAL;
    uint64_t size = page_ceiling(request->size);
    bool committed = request->protection & PROTECT_WRITE && !(request->flags & LINUX_MAP_NORESERVE);
    if (!size || (committed && size > QUOTA_REQUEST) || !may_grow(process, size))
        return -LINUX_ENOMEM;
    int64_t start = choose_address(process, request, size);
    if (start < 0)
        return start;
    shared_memory_publish(process);
    int64_t error = add(process, describe(process, request, start));
    return error ? error : start;
}

static void follow_file(Process *process, Mapping mapping, uint64_t file_end) {
    GuestAddress old_end = mapping_past_file(&mapping);
    mapping.file_end = file_end;
    mappings_update(process, mapping);
    GuestAddress new_end = mapping_past_file(&mapping);
    if (old_end < new_end)
        add(process, mapping_part(&mapping, old_end, new_end));
}

void memory_follow_file(Machine *machine, InodeNumber inode, uint64_t old_size) {
    const Inode *file = inode_get(machine->files, inode);
    uint64_t file_end = page_ceiling(file->size);
    if (!file->mapped || file_end == page_ceiling(old_size))
        return;
    for (size_t i = 0; i < machine->processes.count; i++) {
        Process *process = machine->processes.items[i];
        const Mapping *mapping;
        for (GuestAddress at = 0;
             process_is_alive(process) && (mapping = process_mapping_from(process, at));) {
            at = mapping->end;
            machine->effort++;
            if (mapping->inode == inode && mapping->file_end != file_end)
                follow_file(process, *mapping, file_end);
        }
    }
}

int64_t process_mmap_anonymous(Process *process, GuestAddress address, uint64_t size,
                               unsigned protection, unsigned flags) {
    return memory_map(process, &(MapRequest){address, size, protection, flags, 0, 0});
}

int64_t process_munmap(Process *process, GuestAddress address, uint64_t size) {
    if (address % GUEST_PAGE_SIZE || !size || !mappings_can_hold(process, address, size))
        return -LINUX_EINVAL;
    shared_memory_publish(process);
    mappings_remove(process, address, address + page_ceiling(size));
    return 0;
}

// Adds to the mapping that ends at `end`.
static int64_t extend(Process *process, GuestAddress end, uint64_t size) {
    Mapping added = mapping_part(process_mapping_at(process, end - 1), end, end);
    added.end = end + size;
    return add(process, added);
}

static int64_t relocate(Process *process, GuestAddress from, uint64_t old_size, GuestAddress to,
                        uint64_t new_size) {
    mappings_remove(process, to, to + new_size);
    if (new_size < old_size)
        mappings_remove(process, from + new_size, from + old_size);
    mappings_move(process, from, from + smaller(old_size, new_size), to);
    int64_t error = new_size > old_size ? extend(process, to + old_size, new_size - old_size) : 0;
    if (error)
        mappings_move(process, to, to + old_size, from);
    if (process->has_shared_mappings)
        mirrors_watch(process);
    return error ? error : (int64_t)to;
}

static int64_t resize(Process *process, GuestAddress address, uint64_t old_size, uint64_t new_size,
                      bool may_move) {
    if (new_size <= old_size) {
        if (new_size < old_size)
            mappings_remove(process, address + new_size, address + old_size);
        return (int64_t)address;
    }
    if (mappings_can_hold(process, address, new_size) &&
        mappings_are_free(process, address + old_size, address + new_size)) {
        int64_t error = extend(process, address + old_size, new_size - old_size);
        return error ? error : (int64_t)address;
    }
    GuestAddress gap = may_move ? mappings_find_gap(process, process->mapping_top, new_size) : 0;
    return gap ? relocate(process, address, old_size, gap, new_size) : -LINUX_ENOMEM;
}

int64_t process_mremap(Process *process, GuestAddress address, uint64_t old_size, uint64_t new_size,
                       unsigned flags, GuestAddress new_address) {
    old_size = page_ceiling(old_size);
    new_size = page_ceiling(new_size);
    if (address % GUEST_PAGE_SIZE || !old_size || !new_size || flags == MREMAP_TO_ADDRESS ||
        flags > (MREMAP_MAY_MOVE | MREMAP_TO_ADDRESS))
        return -LINUX_EINVAL;
    const Mapping *mapping = process_mapping_at(process, address);
    if (!mapping || old_size > mapping->end - address)
        return -LINUX_EFAULT;
    if (new_size > old_size &&
        (new_size - old_size > QUOTA_REQUEST || !may_grow(process, new_size - old_size)))
        return -LINUX_ENOMEM;
    shared_memory_publish(process);
    if (!(flags & MREMAP_TO_ADDRESS))
        return resize(process, address, old_size, new_size, flags & MREMAP_MAY_MOVE);
    if (new_address % GUEST_PAGE_SIZE || new_address < LOWEST_MAPPING ||
        !mappings_can_hold(process, new_address, new_size) ||
        (new_address < address + old_size && address < new_address + new_size))
        return -LINUX_EINVAL;
    return relocate(process, address, old_size, new_address, new_size);
}

int64_t process_mprotect(Process *process, GuestAddress address, uint64_t size,
                         unsigned protection) {
    if (address % GUEST_PAGE_SIZE || protection & ~(PROTECT_ALL | PROTECT_GROWS_DOWN))
        return -LINUX_EINVAL;
    if (!mappings_can_hold(process, address, size))
        return -LINUX_ENOMEM;
    GuestAddress end = address + page_ceiling(size);
    const Mapping *first = process_mapping_at(process, address);
    if (first && protection & PROTECT_GROWS_DOWN)
        address = first->start;
    shared_memory_publish(process);
    bool whole = mappings_protect(process, address, end, effective_protection(protection));
    shared_memory_refresh(process);
    return whole ? 0 : -LINUX_ENOMEM;
}

int64_t process_madvise(Process *process, GuestAddress address, uint64_t size, int advice) {
    if (address % GUEST_PAGE_SIZE || advice < 0 || advice > ADVICE_LAST ||
        !mappings_can_hold(process, address, size))
        return -LINUX_EINVAL;
    for (GuestAddress end = address + page_ceiling(size); address < end;) {
        const Mapping *mapping = process_mapping_at(process, address);
        if (!mapping)
            return -LINUX_ENOMEM;
        Mapping fresh = mapping_part(mapping, address, end);
        address = fresh.end;
        int64_t error = advice == ADVICE_DONT_NEED && !fresh.shared ? add(process, fresh) : 0;
        if (error)
            return error;
    }
    return 0;
}
