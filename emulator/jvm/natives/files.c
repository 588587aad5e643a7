// The console, and files in memory. Paths come from VmFiles, absolute and normalised.
#include "emulator/jvm/natives/natives.h"
#include "emulator/jvm/runtime/writes.h"

enum { FIRST_DESCRIPTOR = 3, MAX_FILE_BYTES = 32 << 20, MAX_OUTPUT_BYTES = 64 << 20 };
enum { OPEN_READ, OPEN_REPLACE, OPEN_APPEND, OPEN_UPDATE };

int files_find(const Vm *vm, const char *path) {
    for (int i = 0; i < MAX_FILES; i++)
        if (vm->state.files[i].exists && text_is(vm->state.files[i].path, path))
            return i;
    return -1;
}

static bool is_open(const Vm *vm, size_t file) {
    for (size_t i = 0; i < MAX_DESCRIPTORS; i++)
        if (vm->state.descriptors[i].file == file + 1)
            return true;
    return false;
}

// A deleted file keeps its place and its bytes until it is closed.
static void drop_if_unused(Vm *vm, size_t file) {
    if (!vm->state.files[file].exists && !is_open(vm, file))
        vm->file_contents[file].count = 0;
}

bool files_add(Vm *vm, const char *path, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < MAX_FILES && strlen(path) < MAX_PATH; i++) {
        FileState *file = &vm->state.files[i];
        if (file->exists || is_open(vm, i))
            continue;
        *file = (FileState){.exists = true, .modified = vm_nanoseconds(vm)};
        memcpy(file->path, path, strlen(path));
        vm->file_contents[i].count = 0;
        VECTOR_APPEND(&vm->file_contents[i], bytes, size);
        return true;
    }
    return false;
}

static int named_file(NativeCall *call, bool create) {
    char *path = native_text(call, 0, false);
    if (create && files_find(call->vm, path) < 0)
        files_add(call->vm, path, NULL, 0);
    int file = files_find(call->vm, path);
    free(path);
    return file;
}

static uint64_t open_file(NativeCall *call) {
    Vm *vm = call->vm;
    int32_t mode = native_int(call, 1);
    int file = named_file(call, mode != OPEN_READ);
    for (uint32_t i = FIRST_DESCRIPTOR; file >= 0 && i < MAX_DESCRIPTORS; i++) {
        if (vm->state.descriptors[i].file)
            continue;
        vm->state.descriptors[i] =
            (Descriptor){(uint32_t)file + 1, 0, mode == OPEN_APPEND, mode != OPEN_READ};
        vm->state.files[file].written |= mode != OPEN_READ;
        if (mode == OPEN_REPLACE) {
            vm->file_contents[file].count = 0;
            vm->state.files[file].modified = vm_nanoseconds(vm);
        }
        return i;
    }
    return UINT32_MAX;
}

static Descriptor *descriptor_of(NativeCall *call) {
    uint32_t number = (uint32_t)native_int(call, 0);
    if (number < MAX_DESCRIPTORS && call->vm->state.descriptors[number].file)
        return &call->vm->state.descriptors[number];
    vm_throw(call->vm, "java/io/IOException", "Stream Closed");
    return NULL;
}

static Bytes *contents_of(const NativeCall *call, const Descriptor *descriptor) {
    return &call->vm->file_contents[descriptor->file - 1];
}

// The part of a byte array that the arguments after the descriptor name, or NULL with a trap set.
static uint8_t *buffer_of(NativeCall *call) {
    Vm *vm = call->vm;
    Ref array = native_object(call, 1);
    int64_t start = native_int(call, 2), size = native_int(call, 3);
    if (!array || object_class(vm, array)->element != 'B')
        vm_throw_plain(vm, "java/lang/NullPointerException");
    else if (start < 0 || size < 0 || start + size > array_length(vm, array))
        vm_throw_plain(vm, "java/lang/IndexOutOfBoundsException");
    return vm->trap.kind ? NULL : vm->memory + array + ELEMENTS_OFFSET + start;
}

static uint64_t available(NativeCall *call) {
    if (native_int(call, 0) == 0)
        return console_available(&call->vm->console, &call->vm->state.console);
    const Descriptor *descriptor = descriptor_of(call);
    size_t size = descriptor ? contents_of(call, descriptor)->count : 0;
    return descriptor && size > descriptor->position ? size - descriptor->position : 0;
}

static uint64_t fill_buffer(NativeCall *call) {
    Vm *vm = call->vm;
    uint8_t *buffer = buffer_of(call);
    uint32_t size = (uint32_t)native_int(call, 3);
    if (!buffer || !size)
        return 0;
    if (native_int(call, 0) == 0) {
        int32_t count = console_read(&vm->console, &vm->state.console, buffer, size);
        return count == CONSOLE_WAITING ? vm_trap(vm, TRAP_NEED_INPUT) : (uint32_t)count;
    }
    uint32_t left = (uint32_t)available(call);
    if (!left)
        return UINT32_MAX;
    Descriptor *descriptor = descriptor_of(call);
    size = size < left ? size : left;
    memcpy(buffer, contents_of(call, descriptor)->items + descriptor->position, size);
    descriptor->position += size;
    return size;
}

static uint64_t read_bytes(NativeCall *call) {
    uint64_t count = fill_buffer(call);
    Ref array = native_object(call, 1);
    if (!call->vm->trap.kind && count != UINT32_MAX)
        writes_note(call->vm, array, array_at(array, (uint32_t)native_int(call, 2), 1),
                    (uint32_t)count);
    return count;
}

// What is added is zeros. False with a trap set.
static bool set_size(NativeCall *call, const Descriptor *descriptor, uint64_t size) {
    Bytes *contents = contents_of(call, descriptor);
    uint64_t others = 0;
    for (size_t i = 0; i < MAX_FILES; i++)
        others += call->vm->file_contents[i].count;
    others -= contents->count;
    if (!descriptor->writes)
        return vm_throw(call->vm, "java/io/IOException", "Bad file descriptor");
    if (size > contents->count) {
        if (size > MAX_FILE_BYTES || others + size > MAX_FILE_BYTES)
            return vm_throw(call->vm, "java/io/IOException", "No space left on device");
        VECTOR_RESERVE(contents, (size_t)size);
        memset(contents->items + contents->count, 0, (size_t)size - contents->count);
    }
    contents->count = (size_t)size;
    call->vm->state.files[descriptor->file - 1].modified = vm_nanoseconds(call->vm);
    return true;
}

static void write_file(NativeCall *call, Descriptor *descriptor, const uint8_t *bytes,
                       size_t size) {
    Bytes *contents = contents_of(call, descriptor);
    uint64_t start = descriptor->appends ? contents->count : descriptor->position;
    uint64_t end = start + size;
    if (!set_size(call, descriptor, end > contents->count ? end : contents->count))
        return;
    memcpy(contents->items + start, bytes, size);
    descriptor->position = (uint32_t)end;
}

static uint64_t write_bytes(NativeCall *call) {
    Vm *vm = call->vm;
    const uint8_t *buffer = buffer_of(call);
    size_t size = (size_t)native_int(call, 3);
    if (!buffer)
        return 0;
    if (native_int(call, 0) == 1 || native_int(call, 0) == 2) {
        if (vm->state.console.written + size > vm->console.discarded + MAX_OUTPUT_BYTES)
            return vm_fatal(vm, "The program wrote more than %d MiB of output.",
                            MAX_OUTPUT_BYTES >> 20);
        console_write(&vm->console, &vm->state.console, (uint8_t)native_int(call, 0), buffer, size);
        return 0;
    }
    Descriptor *descriptor = descriptor_of(call);
    if (descriptor && size)
        write_file(call, descriptor, buffer, size);
    return 0;
}

static uint64_t position(NativeCall *call) {
    const Descriptor *descriptor = descriptor_of(call);
    return descriptor ? descriptor->position : 0;
}

static uint64_t seek(NativeCall *call) {
    Descriptor *descriptor = descriptor_of(call);
    uint64_t wanted = (uint64_t)native_long(call, 1);
    if (descriptor)
        descriptor->position = wanted < INT32_MAX ? (uint32_t)wanted : INT32_MAX;
    return 0;
}

static uint64_t length(NativeCall *call) {
    const Descriptor *descriptor = descriptor_of(call);
    return descriptor ? contents_of(call, descriptor)->count : 0;
}

static uint64_t resize(NativeCall *call) {
    const Descriptor *descriptor = descriptor_of(call);
    return descriptor && set_size(call, descriptor, (uint64_t)native_long(call, 1));
}

static uint64_t close_file(NativeCall *call) {
    uint32_t number = (uint32_t)native_int(call, 0);
    uint32_t file = number < MAX_DESCRIPTORS ? call->vm->state.descriptors[number].file : 0;
    if (file) {
        call->vm->state.descriptors[number].file = 0;
        drop_if_unused(call->vm, file - 1);
    }
    return 0;
}

static uint64_t file_size(NativeCall *call) {
    int file = named_file(call, false);
    return file < 0 ? UINT32_MAX : call->vm->file_contents[file].count;
}

static uint64_t file_time(NativeCall *call) {
    int file = named_file(call, false);
    return file < 0 ? 0 : call->vm->state.files[file].modified;
}

static uint64_t delete_file(NativeCall *call) {
    int file = named_file(call, false);
    if (file < 0)
        return false;
    call->vm->state.files[file].exists = false;
    drop_if_unused(call->vm, (size_t)file);
    return true;
}

static uint64_t rename_file(NativeCall *call) {
    int file = named_file(call, false);
    char *path = native_text(call, 1, false);
    bool possible = file >= 0 && strlen(path) < MAX_PATH;
    if (possible) {
        memcpy(call->vm->state.files[file].path, path, strlen(path) + 1);
        call->vm->state.files[file].written = true;
    }
    free(path);
    return possible;
}

static uint64_t path_below(NativeCall *call) {
    char *folder = native_text(call, 0, false);
    int32_t left = native_int(call, 1);
    const FileState *file = call->vm->state.files, *end = file + MAX_FILES;
    while (file != end && !(file->exists && text_starts(file->path, folder) && left-- == 0))
        file++;
    free(folder);
    return file == end ? 0 : string_from_text(call->vm, file->path, call->quiet);
}

const Native natives_of_files[] = {
    {"java/lang/VmFiles", "open", open_file},
    {"java/lang/VmFiles", "read", read_bytes},
    {"java/lang/VmFiles", "write", write_bytes},
    {"java/lang/VmFiles", "available", available},
    {"java/lang/VmFiles", "position", position},
    {"java/lang/VmFiles", "seek", seek},
    {"java/lang/VmFiles", "length", length},
    {"java/lang/VmFiles", "resize", resize},
    {"java/lang/VmFiles", "rename", rename_file},
    {"java/lang/VmFiles", "pathBelow", path_below},
    {"java/lang/VmFiles", "close", close_file},
    {"java/lang/VmFiles", "size", file_size},
    {"java/lang/VmFiles", "modified", file_time},
    {"java/lang/VmFiles", "delete", delete_file},
    {"java/io/FileDescriptor", "getHandle getAppend sync", native_nothing},
    {0},
};
