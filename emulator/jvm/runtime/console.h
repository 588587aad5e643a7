// The program's input and output. Both logs only grow, and a run holds positions in them, so a
// replay reads the same bytes in the same portions and writes nothing twice.
#ifndef MEMWALK_JVM_CONSOLE_H
#define MEMWALK_JVM_CONSOLE_H

#include "emulator/jvm/classfile/writer.h"

typedef struct {
    uint64_t end;
    uint8_t stream;
} OutputSpan;

typedef struct {
    uint64_t written;
    uint32_t read, portion;
} ConsolePosition;

typedef struct {
    Bytes input, output;
    VECTOR(uint32_t) portion_ends; // An empty portion is an end-of-file.
    VECTOR(OutputSpan) spans;
    uint64_t discarded; // Bytes of output that have been dropped from the front.
    bool terminal;      // Input comes a line at a time, and is echoed.
} Console;

enum { CONSOLE_END_OF_FILE = -1, CONSOLE_WAITING = -2 };

void console_free(Console *console);
void console_add_input(Console *console, const uint8_t *bytes, size_t size, bool end);
int32_t console_read(Console *console, ConsolePosition *position, uint8_t *bytes, uint32_t size);
// What is left of a portion that has been begun: input that has yet to come must not change a run.
uint32_t console_available(const Console *console, const ConsolePosition *position);
void console_write(Console *console, ConsolePosition *position, uint8_t stream,
                   const uint8_t *bytes, size_t size);
void console_forget_after(Console *console, const ConsolePosition *position);
void console_discard_output(Console *console);

#endif
