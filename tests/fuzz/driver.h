// What the fuzz targets share: libFuzzer's interface, and a short way to command a module.
#ifndef MEMWALK_TESTS_FUZZ_DRIVER_H
#define MEMWALK_TESTS_FUZZ_DRIVER_H

#include <assert.h>
#include <stdio.h>

#include "emulator/support/module.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// Files full of offsets and lengths are refused at once if their bytes move, so none do.
static inline void mutate_in_place(uint8_t *data, size_t size) {
    enum { WIDEST = 8 };
    if (!size)
        return;
    size_t start = (size_t)random() % size, width = 1 + (size_t)random() % WIDEST;
    width = width < size - start ? width : size - start;
    LLVMFuzzerMutate(data + start, width, width);
}

typedef struct {
    char *bytes; // A zero follows the last.
    size_t size;
} File;

// Reads what tools/make/fuzz.mk has prepared, unless `file` holds it already.
static inline void read_once(File *file, const char *path) {
    if (file->bytes)
        return;
    FILE *stream = fopen(path, "rb");
    assert(stream);
    fseek(stream, 0, SEEK_END);
    file->size = (size_t)ftell(stream);
    file->bytes = memory_zeroed(file->size + 1, 1);
    rewind(stream);
    size_t count = fread(file->bytes, 1, file->size, stream);
    assert(count == file->size);
    fclose(stream);
}

// False if the module refused the request.
static inline bool send_bytes(void *module, const char *json, const void *bytes, size_t size) {
    Reply reply;
    free(module_answer(module, json, strlen(json), bytes, size, &reply));
    bool accepted = !reply_failed(&reply);
    reply_free(&reply);
    return accepted;
}

static inline bool send(void *module, const char *json) {
    return send_bytes(module, json, NULL, 0);
}

static inline void move(void *module, const char *action, unsigned budget) {
    char *json = memory_format(
        "{\"command\":\"move\",\"action\":\"%s\",\"unit\":\"line\",\"budget\":%u}", action, budget);
    send(module, json);
    send(module, "{\"command\":\"interrupt\"}");
    free(json);
}

// Steps from main and draws as the page does, with a step back at the end.
static inline void step_and_draw(void *module, unsigned steps, unsigned budget) {
    send(module, "{\"command\":\"sources\"}");
    for (unsigned i = 0; i < steps; i++) {
        move(module, "step", budget);
        if (i % 6 == 5)
            send(module, "{\"command\":\"snapshot\"}");
    }
    send(module, "{\"command\":\"disassemble\",\"syntax\":\"intel\"}");
    move(module, "back", budget);
}

// Starts an x86 program as the page does. Without the catalogue, no libc's heap would be known.
static inline bool start_program(void *module, const void *elf, size_t size,
                                 const char *allocator) {
    static File catalogue;
    read_once(&catalogue, "build/fuzz/libc.json");
    send_bytes(module, "{\"command\":\"write-file\",\"path\":\"/a\",\"executable\":true}", elf,
               size);
    char *json = memory_format("{\"command\":\"start\",\"path\":\"/a\",\"arguments\":[\"a\"],"
                               "\"debug\":true,\"history\":true,\"findings\":true,"
                               "\"memoryLimit\":67108864,\"allocator\":\"%s\",\"libc\":%s}",
                               allocator, catalogue.bytes);
    bool started = send(module, json);
    free(json);
    return started;
}

#endif
