// The input is an ELF file, which is loaded, stepped and drawn from its own debug information.
#include "tests/fuzz/driver.h"

enum { BUDGET = 2000, STEPS = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void *module = module_create();
    if (start_program(module, data, size)) {
        send(module, "{\"command\":\"sources\"}");
        move(module, "restart", BUDGET);
        for (int i = 0; i < STEPS; i++) {
            move(module, "step", BUDGET);
            if (i % 4 == 3)
                send(module, "{\"command\":\"snapshot\"}");
        }
        send(module, "{\"command\":\"disassemble\",\"syntax\":\"intel\"}");
        move(module, "back", BUDGET);
    }
    module_destroy(module);
    return 0;
}
