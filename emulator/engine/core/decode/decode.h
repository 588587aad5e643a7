// Turns x86 code into ops.
#ifndef MEMWALK_ENGINE_CORE_DECODE_DECODE_H
#define MEMWALK_ENGINE_CORE_DECODE_DECODE_H

#include "emulator/engine/core/cpu.h"

enum { DECODE_MAX_BLOCK_SIZE = sizeof(Block) + BLOCK_MAX_OPS * sizeof(Op) + BLOCK_MAX_LENGTH + 1 };

// Fills in the block at `block->address`, whose code is `bytes`, and returns its size in memory.
// Returns 0 if the first instruction needs more than `available` bytes.
size_t decode_block(const Cpu *cpu, const uint8_t *bytes, size_t available, Block *block);

#endif
