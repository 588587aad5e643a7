// A short piece of text for a picture. What does not fit is dropped, so building one cannot fail.
#ifndef MEMWALK_INSPECT_VALUES_TEXT_H
#define MEMWALK_INSPECT_VALUES_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TEXT_CAPACITY = 1024 };

typedef struct {
    size_t length;
    char chars[TEXT_CAPACITY];
} Text;

// Also readies a new Text, with a length of 0.
void text_cut(Text *text, size_t length);
void text_add(Text *text, const char *string);
void text_add_decimal(Text *text, uint64_t value);
void text_add_hex(Text *text, uint64_t value);
// The next part of a value's id, such as ".3".
void text_add_part(Text *text, uint64_t index);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// One byte as it would stand between the C quotes `quote`.
void text_add_escaped(Text *text, uint8_t byte, char quote);
// A C string literal. Well-formed UTF-8 stays as it is.
void text_add_quoted(Text *text, const uint8_t *bytes, size_t size);

#endif
