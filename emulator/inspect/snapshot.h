// The picture of one step, in the format that web/types/snapshot.d.ts declares.
#ifndef MEMWALK_INSPECT_SNAPSHOT_H
#define MEMWALK_INSPECT_SNAPSHOT_H

#include "emulator/inspect/inspection.h"

// Fills the empty object `json`. `view` may be NULL.
// `stores` are those of the last step, or NULL.
void snapshot_write(Subject subject, const cJSON *view, const Stores *stores, cJSON *json);

#endif
