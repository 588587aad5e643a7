// The protocol's Status and Need, as JSON.
#ifndef MEMWALK_LINUX_REPORT_H
#define MEMWALK_LINUX_REPORT_H

#include "emulator/linux/machine.h"
#include "emulator/support/json.h"

cJSON *report_status(const ProcessStatus *status);
cJSON *report_file_need(const FileSystem *files);
cJSON *report_input_need(void);

#endif
