#include <string.h>

static void greet(const char *name) {
    char buffer[8];
    strcpy(buffer, name);
}

int main(void) {
    greet("a name that is much too long for it");
    return 0;
}
