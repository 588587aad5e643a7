// What happened in a step: calls, returns and the allocator's work, in the order of the run.
#ifndef MEMWALK_INSPECT_EVENTS_JSON_H
#define MEMWALK_INSPECT_EVENTS_JSON_H

#include "emulator/inspect/inspection.h"

cJSON *events_json(Inspection *inspection);

#endif
