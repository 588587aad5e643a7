// The input is the stdin of guests/heap-script.c, which allocates, frees and scribbles as told. The
// allocator meets the damage, and then the walker and the leak check do. The first byte chooses
// the word size and the allocator.
#include "tests/fuzz/driver.h"

enum { BUDGET = 400000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static File programs[2];
    read_once(&programs[0], "build/fuzz/heap-script-m64");
    read_once(&programs[1], "build/fuzz/heap-script-m32");
    if (!size)
        return 0;
    const File *program = &programs[data[0] % 4 == 3];
    void *module = module_create();
    bool started =
        start_program(module, program->bytes, program->size, data[0] % 4 == 2 ? "glibc" : "model");
    assert(started);
    send_bytes(module, "{\"command\":\"input\",\"end\":true}", data + 1, size - 1);
    move(module, "restart", BUDGET);
    move(module, "finish", BUDGET);
    send(module, "{\"command\":\"snapshot\",\"view\":{\"leaks\":true}}");
    module_destroy(module);
    return 0;
}
