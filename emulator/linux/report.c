#include "emulator/linux/report.h"

cJSON *report_status(const ProcessStatus *status) {
    static const char *const states[] = {"running", "exited", "killed"};
    static const char *const causes[] = {
        [CAUSE_LOADER] = "loader", [CAUSE_DEADLOCK] = "deadlock", [CAUSE_LIMIT] = "limit"};
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "state", states[status->state]);
    if (status->state != PROCESS_RUNNING)
        json_add_integer(json, "exitStatus", status->exit_status);
    if (status->state == PROCESS_KILLED)
        cJSON_AddStringToObject(json, "signal", process_signal_name(status->signal));
    if (status->cause != CAUSE_EXIT)
        cJSON_AddStringToObject(json, "message", status->message);
    if (causes[status->cause])
        cJSON_AddStringToObject(json, "cause", causes[status->cause]);
    return json;
}

cJSON *report_file_need(const FileSystem *files) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", "file");
    json_add_integer(json, "id", file_system_need(files).id);
    json_add_integer(json, "offset", (int64_t)file_system_need(files).offset);
    return json;
}

cJSON *report_input_need(void) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", "input");
    return json;
}
