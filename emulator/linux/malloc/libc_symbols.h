// Where one program's libc keeps its allocator. A shared libc is stripped, so its offsets come from
// a catalogue made at build time by tools/pack/libc-symbols.js. A static program has its own
// symbols.
#ifndef MEMWALK_LINUX_MALLOC_LIBC_SYMBOLS_H
#define MEMWALK_LINUX_MALLOC_LIBC_SYMBOLS_H

#include "allocator/allocator.h"
#include "emulator/linux/observer.h"
#include "emulator/support/json.h"

// Whatever is unknown is 0.
typedef struct {
    unsigned word;
    GuestAddress functions[CALL_COUNT];
    // Thread-local ones are offsets in libc's block until libc_symbols_resolve has succeeded.
    uint64_t variables[VARIABLE_COUNT];
    GuestAddress fatal;      // __libc_fatal, which prints a message and aborts.
    GuestAddress streams[3]; // The FILE objects of stdin, stdout and stderr.
    bool is_complete;        // Everything that the model needs is known.
    GuestAddress code_start;
    GuestAddress code_end;
    const uint8_t *code;
    GuestAddress tcache_slot; // Where ld.so puts the distance from the thread pointer to `tcache`.
} LibcSymbols;

// False if the file holds no allocator that the catalogue knows.
bool libc_symbols_find(LibcSymbols *symbols, const cJSON *catalogue, const MappedFile *file);
// Makes the thread-local variables relative to the thread pointer. False until ld.so has got there.
bool libc_symbols_resolve(LibcSymbols *symbols, Engine *engine);
// Reads a thread-local variable of `size` bytes. Gives 0 if it cannot be read.
uint64_t libc_symbols_thread_value(const LibcSymbols *symbols, Thread *thread,
                                   AllocatorVariable variable, size_t size);

#endif
