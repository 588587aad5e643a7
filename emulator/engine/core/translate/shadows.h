// What the two generators of tracking code share.
#ifndef MEMWALK_ENGINE_CORE_TRANSLATE_SHADOWS_H
#define MEMWALK_ENGINE_CORE_TRANSLATE_SHADOWS_H

#include "emulator/engine/core/tracker/state.h"
#include "emulator/engine/core/translate/generator.h"

static inline size_t unset_offset(Slot slot) {
    return offsetof(Cpu, engine.registers.shadows.unset) + slot * sizeof(uint64_t);
}

static inline size_t codes_offset(Slot slot) {
    return offsetof(Cpu, engine.registers.shadows.origins) + slot * sizeof(uint64_t);
}

static inline bool is_known_set(const Generator *generator, Slot slot, unsigned size) {
    return slot == SLOT_ZERO || generator->set_bytes[slot] >= size;
}

// tracking.c. The first two give the low bytes of a slot's shadows.
void push_unset(Generator *generator, Slot slot, unsigned size);
void push_codes(Generator *generator, Slot slot, unsigned size);
// The inputs' codes combined, the right one scaled, in the low half of an i64.
void push_inputs_code(Generator *generator, const Op *op, WasmOpcode operation, unsigned scale);
void copy_shadows(Generator *generator, Slot target, Slot source, unsigned size);
// Leaves the rest of the block to the interpreter if the low bytes of an input have unset bits.
void require_inputs_set(Generator *generator, const Op *op, unsigned size);

// tracked_access.c
void track_access(Generator *generator, const Op *op);

#endif
