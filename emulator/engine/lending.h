// Short cuts for clients that make millions of accesses. Only the core has them.
#ifndef MEMWALK_ENGINE_LENDING_H
#define MEMWALK_ENGINE_LENDING_H

#include "emulator/engine/engine.h"

bool lending_is_offered(const Engine *engine);
// Where the host keeps the 8 bytes at `address`, to be used at once. NULL if the access has to go
// through engine_read or engine_write, which mostly makes the next one succeed.
uint8_t *lending_word(Engine *engine, GuestAddress address, bool writing);
// How many of the `size` bytes from `address` are known to be zeros that nothing has written, which
// a search can pass over. Any engine may be asked.
uint64_t lending_blank_size(Engine *engine, GuestAddress address, uint64_t size);

#endif
