#include <stdarg.h>
#include <stdio.h>

#include "emulator/linux/files/paths.h"
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/memory/mappings.h"

__attribute__((format(printf, 3, 4))) static int refuse(Executable *executable, int error,
                                                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(executable->refusal, sizeof executable->refusal, format, arguments);
    va_end(arguments);
    return error;
}

static bool is_sound(const Elf *elf, const ElfSegment *segment) {
    GuestAddress limit = mappings_address_limit(elf->is_64 ? MODE_64 : MODE_32);
    return segment->file_size <= segment->memory_size && segment->memory_size <= limit &&
           segment->address <= limit - segment->memory_size &&
           (!segment->file_size || (elf_range(elf, segment->offset, segment->file_size) &&
                                    (segment->address - segment->offset) % GUEST_PAGE_SIZE == 0));
}

static int check_segments(Executable *executable, ProgramFile *file) {
    static const char damaged[] = "it is an ELF file that is damaged or cut short";
    file->lowest = UINT64_MAX;
    for (size_t i = 0; i < file->elf.segment_count; i++) {
        ElfSegment segment = elf_segment(&file->elf, i);
        if (segment.type != ELF_SEGMENT_LOAD || !segment.memory_size)
            continue;
        if (!is_sound(&file->elf, &segment))
            return refuse(executable, -LINUX_ENOEXEC, damaged);
        bool patched = segment.flags & ELF_SEGMENT_WRITE || segment.memory_size > segment.file_size;
        if (patched && !blob_require(file->blob, segment.offset, segment.file_size))
            return RESULT_NEEDS_FILE;
        file->lowest = smaller(file->lowest, page_floor(segment.address));
        if (segment.address + segment.memory_size > file->highest)
            file->highest = page_ceiling(segment.address + segment.memory_size);
    }
    return file->highest ? 0 : refuse(executable, -LINUX_ENOEXEC, damaged);
}

static int read_file(Executable *executable, FileSystem *files, InodeNumber inode,
                     ProgramFile *file) {
    if (inode_get(files, inode)->kind != INODE_FILE)
        return refuse(executable, -LINUX_EACCES, "it is not a regular file");
    uint64_t offset = 0;
    file->inode = inode;
    file->blob = inode_blob(files, inode, &offset, UINT64_MAX);
    if (!blob_require(file->blob, 0, GUEST_PAGE_SIZE))
        return RESULT_NEEDS_FILE;
    const char *kind = executable_other_kind(file->blob->bytes, file->blob->size);
    if (kind)
        return refuse(executable, -LINUX_ENOEXEC, "it is %s, not an x86-64 Linux program", kind);
    if (!inode_permits(inode_get(files, inode), LINUX_X_OK))
        return refuse(executable, -LINUX_EACCES, "it is not marked as executable");
    elf_open(&file->elf, file->blob->bytes, file->blob->size);
    if (!blob_require(file->blob, file->elf.segments_offset, file->elf.segment_count * 56ULL))
        return RESULT_NEEDS_FILE;
    return check_segments(executable, file);
}

static int read_interpreter(Executable *executable, FileSystem *files, const ElfSegment *segment) {
    const ProgramFile *program = &executable->program;
    if (!blob_require(program->blob, segment->offset, segment->file_size))
        return RESULT_NEEDS_FILE;
    const char *path = (const char *)elf_range(&program->elf, segment->offset, segment->file_size);
    if (!path || !segment->file_size || path[segment->file_size - 1])
        return refuse(executable, -LINUX_ENOEXEC, "the name of its loader is damaged");
    Place place;
    if (path_find(files, ROOT_INODE, path, true, &place))
        return refuse(executable, -LINUX_ENOENT,
                      "it needs the loader %.200s, which is not here. Build it against glibc, or "
                      "with -static",
                      path);
    int error = read_file(executable, files, place.inode, &executable->interpreter);
    if (!error && executable->interpreter.elf.is_64 != program->elf.is_64)
        return refuse(executable, -LINUX_ENOEXEC, "its loader is for another processor");
    return error;
}

int executable_open(Executable *executable, FileSystem *files, InodeNumber directory,
                    const char *path) {
    *executable = (Executable){0};
    Place place;
    int error = path_find(files, directory, path, true, &place);
    if (error)
        return refuse(executable, error, "there is no such file");
    error = read_file(executable, files, place.inode, &executable->program);
    ElfSegment segment;
    if (error || !elf_find_segment(&executable->program.elf, ELF_SEGMENT_INTERPRETER, &segment))
        return error;
    return read_interpreter(executable, files, &segment);
}

void executable_close(Executable *executable) {
    blob_release(executable->program.blob);
    blob_release(executable->interpreter.blob);
}
