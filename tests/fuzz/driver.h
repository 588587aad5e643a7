// What the fuzz targets share: libFuzzer's entry point, and a short way to command a module.
#ifndef MEMWALK_TESTS_FUZZ_DRIVER_H
#define MEMWALK_TESTS_FUZZ_DRIVER_H

#include "emulator/support/module.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// False if the module refused the request.
static inline bool send_bytes(void *module, const char *json, const uint8_t *bytes, size_t size) {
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

static inline bool start_program(void *module, const uint8_t *elf, size_t size) {
    send_bytes(module, "{\"command\":\"write-file\",\"path\":\"/a\",\"executable\":true}", elf,
               size);
    return send(module, "{\"command\":\"start\",\"path\":\"/a\",\"arguments\":[\"a\"],"
                        "\"debug\":true,\"history\":true,\"findings\":true,"
                        "\"memoryLimit\":67108864}");
}

#endif
