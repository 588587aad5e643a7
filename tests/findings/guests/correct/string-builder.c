#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct builder {
    char *text;
    size_t length, capacity;
};

static void append(struct builder *b, const char *s) {
    size_t n = strlen(s);
    while (b->length + n + 1 > b->capacity)
        b->text = realloc(b->text, b->capacity = b->capacity * 2 + 1);
    memcpy(b->text + b->length, s, n + 1);
    b->length += n;
}

int main(void) {
    struct builder b = {0};
    for (int i = 0; i < 200; i++)
        append(&b, i % 2 ? "tick " : "tock, ");
    puts(b.text);
    free(b.text);
    return 0;
}
