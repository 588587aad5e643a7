#include "tests/core/rig.h"

Rig rig_create(void) {
    Rig rig = {.backend = engine_backend_create("core")};
    rig.engine = engine_create(rig.backend, MODE_64);
    rig.registers = engine_registers(rig.engine);
    rig.registers->general[RSP] = STACK_TOP;
    engine_map(rig.engine, CODE, PAGE, READ_EXECUTE, NULL, 0);
    engine_map(rig.engine, DATA, STACK_TOP - DATA, READ_WRITE, NULL, 0);
    return rig;
}

void rig_destroy(Rig *rig) {
    engine_destroy(rig->engine);
    assert_int_equal(engine_backend_memory_used(rig->backend), 0);
    engine_backend_destroy(rig->backend);
}

void rig_load(Rig *rig, GuestAddress address, Code code) {
    assert_int_equal(engine_patch(rig->engine, address, code.start, code.end - code.start),
                     ACCESS_OK);
    rig->registers->rip = address;
    rig->registers->hook_called = false;
}

EngineStop rig_run(Rig *rig, Code code) {
    rig_load(rig, CODE, code);
    return engine_run(rig->engine, 1000000);
}
