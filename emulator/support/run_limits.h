// The limits that a caller may set on a whole run: RunLimits in web/types/machine-commands.d.ts.
//
// Work is instructions, plus the module's estimate of its copying, collecting and system calls as
// so many more. It is looked at between slices, so equal budgets give an equal stop.
#ifndef MEMWALK_SUPPORT_RUN_LIMITS_H
#define MEMWALK_SUPPORT_RUN_LIMITS_H

#include "emulator/support/json.h"

typedef enum {
    RUN_LIMIT_NONE,
    RUN_LIMIT_INSTRUCTIONS,
    RUN_LIMIT_WORK_IN_STEP,
    RUN_LIMIT_LINES_BEFORE_MAIN,
} RunLimit;

typedef struct {
    uint64_t instructions, work_in_step, lines_before_main; // UINT64_MAX for none.
    // The step last heard of, and the work that had been done when it was new.
    uint64_t step, work_at_step;
} RunLimits;

// From a "start" request.
RunLimits run_limits_read(const cJSON *request);
// As much of `budget` as may run after `count` instructions.
uint64_t run_limits_trim(const RunLimits *limits, uint64_t count, uint64_t budget);
// Call between slices. `step` is any number that changes with each step.
bool run_limits_is_step_too_long(RunLimits *limits, uint64_t step, uint64_t work);
void run_limits_report(RunLimit met, cJSON *reply);

#endif
