// Runs blocks, following their links for as long as nothing rare happens.
#ifndef MEMWALK_ENGINE_CORE_INTERPRETER_H
#define MEMWALK_ENGINE_CORE_INTERPRETER_H

#include "emulator/engine/core/cpu.h"

// All leave rip and the fuel exact. They start in `cpu->block`, which must be valid.

// Needs fuel for the whole first block. Hands hot blocks to the translator.
void interpreter_run(Cpu *cpu);
// Goes op by op, from `op` to the end of the block or of the fuel.
void interpreter_step_through(Cpu *cpu, const Op *op);
// For when `op` has run and interrupted the block.
void interpreter_wind_up(Cpu *cpu, const Op *op);

#endif
