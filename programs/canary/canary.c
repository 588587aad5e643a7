#include <string.h>

void greet(const char *name) {
    char buffer[8];
    strcpy(buffer, name);
}

int main(void) {
    greet("Ada");
    greet("Grace Hopper");
    return 0;
}
