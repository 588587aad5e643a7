#include "emulator/inspect/values/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "emulator/support/digits.h"

void text_cut(Text *text, size_t length) {
    text->length = length;
    text->chars[length] = '\0';
}

static void add_bytes(Text *text, const void *bytes, size_t size) {
    if (size >= TEXT_CAPACITY - text->length)
        return;
    memcpy(text->chars + text->length, bytes, size);
    text_cut(text, text->length + size);
}

void text_add(Text *text, const char *string) {
    add_bytes(text, string, strlen(string));
}

void text_add_decimal(Text *text, uint64_t value) {
    Digits digits;
    text_add(text, digits_decimal(&digits, value));
}

void text_add_hex(Text *text, uint64_t value) {
    Digits digits;
    text_add(text, digits_hex(&digits, value));
}

void text_add_part(Text *text, uint64_t index) {
    text_add(text, ".");
    text_add_decimal(text, index);
}

void text_format(Text *text, const char *format, ...) {
    size_t room = TEXT_CAPACITY - text->length;
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(text->chars + text->length, room, format, arguments);
    va_end(arguments);
    text_cut(text, text->length + (added < room ? added : 0));
}

void text_add_escaped(Text *text, uint8_t byte, char quote) {
    if (byte == (uint8_t)quote || byte == '\\')
        text_format(text, "\\%c", byte);
    else if (byte >= '\a' && byte <= '\r')
        text_format(text, "\\%c", "abtnvfr"[byte - '\a']);
    else if (byte < ' ' || byte > '~')
        text_format(text, "\\%03o", byte);
    else
        add_bytes(text, &byte, 1);
}

// The length of the multi-byte character at `bytes`, or 0. mbrtowc would need a locale.
static size_t utf8_length(const uint8_t *bytes, size_t size) {
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4 || length > size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >> 11 == 0xd800 >> 11;
    return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void text_add_quoted(Text *text, const uint8_t *bytes, size_t size) {
    text_add(text, "\"");
    for (size_t i = 0; i < size;) {
        size_t length = utf8_length(bytes + i, size - i);
        if (length)
            add_bytes(text, bytes + i, length);
        else
            text_add_escaped(text, bytes[i], '"');
        i += length ? length : 1;
    }
    text_add(text, "\"");
}
