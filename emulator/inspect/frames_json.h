// A thread's stack in the snapshot format.
#ifndef MEMWALK_INSPECT_FRAMES_JSON_H
#define MEMWALK_INSPECT_FRAMES_JSON_H

#include "emulator/inspect/inspection.h"

enum {
    // A stack up to this deep is listed whole. A deeper one shows both its ends.
    STACK_MAX_WHOLE = 64,
    STACK_INNERMOST = 24,
    STACK_OUTERMOST = 4,
};

// Adds `frames`, `omittedFrames` and `deadFrames`.
void frames_json_add(Inspection *inspection, cJSON *parent, unsigned thread);
// Adds the fields of a `Location`.
void frames_json_add_location(cJSON *parent, SourceLocation location);

#endif
