#include "emulator/support/run_limits.h"

#include "emulator/support/basics.h"

static const char *const names[] = {
    [RUN_LIMIT_INSTRUCTIONS] = "instructions",
    [RUN_LIMIT_WORK_IN_STEP] = "workInStep",
    [RUN_LIMIT_LINES_BEFORE_MAIN] = "linesBeforeMain",
};

RunLimits run_limits_read(const cJSON *request) {
    const cJSON *json = cJSON_GetObjectItem(request, "limits");
    return (RunLimits){
        .instructions = json_unsigned(json, names[RUN_LIMIT_INSTRUCTIONS], UINT64_MAX),
        .work_in_step = json_unsigned(json, names[RUN_LIMIT_WORK_IN_STEP], UINT64_MAX),
        .lines_before_main = json_unsigned(json, names[RUN_LIMIT_LINES_BEFORE_MAIN], UINT64_MAX),
    };
}

uint64_t run_limits_trim(const RunLimits *limits, uint64_t count, uint64_t budget) {
    return smaller(budget, limits->instructions - smaller(limits->instructions, count));
}

bool run_limits_is_step_too_long(RunLimits *limits, uint64_t step, uint64_t work) {
    // Going back within a step lowers the work.
    if (step != limits->step || work < limits->work_at_step) {
        limits->step = step;
        limits->work_at_step = work;
    }
    return work - limits->work_at_step >= limits->work_in_step;
}

void run_limits_report(RunLimit met, cJSON *reply) {
    if (met != RUN_LIMIT_NONE)
        cJSON_AddStringToObject(reply, "limit", names[met]);
}
