#include "emulator/jvm/runtime/console.h"

void console_free(Console *console) {
    VECTOR_FREE(&console->input);
    VECTOR_FREE(&console->output);
    VECTOR_FREE(&console->portion_ends);
    VECTOR_FREE(&console->spans);
}

void console_add_input(Console *console, const uint8_t *bytes, size_t size, bool end) {
    for (size_t i = 0; i < size; i++) {
        VECTOR_PUSH(&console->input, bytes[i]);
        if (i + 1 == size || (console->terminal && bytes[i] == '\n'))
            VECTOR_PUSH(&console->portion_ends, (uint32_t)console->input.count);
    }
    if (end)
        VECTOR_PUSH(&console->portion_ends, (uint32_t)console->input.count);
}

int32_t console_read(Console *console, ConsolePosition *position, uint8_t *bytes, uint32_t size) {
    if (position->portion == console->portion_ends.count)
        return CONSOLE_WAITING;
    uint32_t left = console->portion_ends.items[position->portion] - position->read;
    if (!left)
        return CONSOLE_END_OF_FILE;
    if (size >= left) {
        size = left;
        position->portion++;
    }
    memcpy(bytes, console->input.items + position->read, size);
    position->read += size;
    if (console->terminal)
        console_write(console, position, 0, bytes, size);
    return (int32_t)size;
}

uint32_t console_available(const Console *console, const ConsolePosition *position) {
    uint32_t start = position->portion ? console->portion_ends.items[position->portion - 1] : 0;
    return position->read > start ? console->portion_ends.items[position->portion] - position->read
                                  : 0;
}

void console_write(Console *console, ConsolePosition *position, uint8_t stream,
                   const uint8_t *bytes, size_t size) {
    position->written += size;
    if (position->written <= console->discarded + console->output.count)
        return;
    VECTOR_APPEND(&console->output, bytes, size);
    if (!console->spans.count || VECTOR_LAST(&console->spans).stream != stream)
        VECTOR_PUSH(&console->spans, (OutputSpan){.stream = stream});
    VECTOR_LAST(&console->spans).end = position->written;
}

void console_forget_after(Console *console, const ConsolePosition *position) {
    if (position->written < console->discarded)
        console->discarded = position->written;
    console->output.count = (size_t)(position->written - console->discarded);
    while (console->spans.count > 1 &&
           console->spans.items[console->spans.count - 2].end >= position->written)
        console->spans.count--;
    if (console->spans.count)
        VECTOR_LAST(&console->spans).end = position->written;
}

void console_discard_output(Console *console) {
    console->discarded += console->output.count;
    console->output.count = console->spans.count = 0;
}
