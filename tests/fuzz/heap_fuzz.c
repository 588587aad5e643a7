// The input is the stdin of guests/heap-script.c, which allocates, frees and scribbles as told. The
// allocator meets the damage, and then the walker and the leak check do.
#include <assert.h>
#include <stdio.h>

#include "tests/fuzz/driver.h"

enum { BUDGET = 200000, PROGRAM_MAX_SIZE = 2 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t program[PROGRAM_MAX_SIZE];
    static size_t program_size;
    if (!program_size) {
        FILE *file = fopen("build/fuzz/heap-script", "rb");
        assert(file);
        program_size = fread(program, 1, sizeof program, file);
        fclose(file);
    }
    void *module = module_create();
    bool started = start_program(module, program, program_size);
    assert(started);
    send_bytes(module, "{\"command\":\"input\",\"end\":true}", data, size);
    move(module, "restart", BUDGET);
    move(module, "finish", BUDGET);
    send(module, "{\"command\":\"snapshot\",\"view\":{\"leaks\":true}}");
    module_destroy(module);
    return 0;
}
