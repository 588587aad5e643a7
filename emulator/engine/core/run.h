// The outer loop: finds blocks, hands them to the right tier, and keeps the count exact.
#ifndef MEMWALK_ENGINE_CORE_RUN_H
#define MEMWALK_ENGINE_CORE_RUN_H

#include "emulator/engine/core/cpu.h"

EngineStop cpu_run(Cpu *cpu, uint64_t budget);
// Makes Registers exact. A handler that saves or forks the engine needs this in mid-run.
void cpu_settle(Cpu *cpu);

#endif
