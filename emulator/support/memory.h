// Host allocation that never returns NULL. Whatever a guest or a file can make large is checked
// against a limit first, so running out here means that the host itself is out of memory.
#ifndef MEMWALK_SUPPORT_MEMORY_H
#define MEMWALK_SUPPORT_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
void *memory_copy(const void *bytes, size_t size);
char *memory_copy_string(const char *text);
// Like sprintf, into a new string that the caller frees.
char *memory_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
