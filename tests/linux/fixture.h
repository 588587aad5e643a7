// A machine that runs guests/replay/busy.c, and a host that meets its needs.
#ifndef MEMWALK_TESTS_LINUX_FIXTURE_H
#define MEMWALK_TESTS_LINUX_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "emulator/linux/machine.h"

typedef struct {
    uint8_t *program;
    size_t program_size;
    FileSystem *files;
    Machine *machine;
    size_t inputs_given;
} Fixture;

uint8_t *fixture_read_program(size_t *size);
// A lazy fixture supplies each piece of the program and each line of input only when asked.
Fixture fixture_start(const char *engine, bool lazy);
void fixture_free(Fixture *fixture);
// Runs up to a count, or to the end.
void fixture_run_to(Fixture *fixture, uint64_t count);
// A hash of the count, the console, the log file, and every process's registers and memory.
uint64_t fixture_digest(const Fixture *fixture);
// The caller frees it.
char *fixture_output(const Fixture *fixture);

#endif
