#include <string.h>

int main(void) {
    char text[300];
    const char *tail = "tail";
    text[0] = 'a';
    size_t length = strlen(text);
    return length == strlen(tail);
}
