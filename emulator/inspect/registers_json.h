// A thread's registers in the snapshot format.
#ifndef MEMWALK_INSPECT_REGISTERS_JSON_H
#define MEMWALK_INSPECT_REGISTERS_JSON_H

#include "emulator/engine/engine.h"
#include "emulator/support/json.h"

cJSON *registers_json(CpuMode mode, const Registers *registers);

#endif
