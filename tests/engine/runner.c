// Runs trials on one of our engines.
#include <string.h>

#include "tests/engine/trial.h"

Runner runner_create(const char *name, CpuMode mode) {
    Runner runner = {.backend = engine_backend_create(name)};
    runner.engine = engine_create(runner.backend, mode);
    uint8_t traps[GUEST_PAGE_SIZE];
    memset(traps, 0xcc, sizeof traps);
    engine_map(runner.engine, TRIAL_CODE_PAGE, sizeof traps, PROTECT_READ | PROTECT_EXECUTE, NULL,
               0);
    engine_map(runner.engine, TRIAL_DATA, TRIAL_DATA_SIZE, PROTECT_READ | PROTECT_WRITE, NULL, 0);
    engine_patch(runner.engine, TRIAL_CODE_PAGE, traps, sizeof traps);
    return runner;
}

void runner_destroy(Runner runner) {
    engine_destroy(runner.engine);
    engine_backend_destroy(runner.backend);
}

void runner_run(Runner runner, const Trial *trial, TrialState *result) {
    engine_patch(runner.engine, TRIAL_CODE, trial->code, sizeof trial->code);
    engine_write(runner.engine, TRIAL_DATA, trial->start.data, TRIAL_DATA_SIZE);
    *engine_registers(runner.engine) = trial->start.registers;
    StopReason reason = engine_run(runner.engine, 1000).reason;
    result->registers = *engine_registers(runner.engine);
    engine_read(runner.engine, TRIAL_DATA, result->data, TRIAL_DATA_SIZE);
    result->ending = reason == STOP_BREAKPOINT ? ENDED_NORMALLY : ENDED_BY_FAULT;
    if (reason == STOP_ARITHMETIC || reason == STOP_ILLEGAL)
        result->ending = reason == STOP_ARITHMETIC ? ENDED_BY_DIVISION : ENDED_ILLEGAL;
}
