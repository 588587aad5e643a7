#include <stdlib.h>

static void fail(void) {
    exit(3);
}

int main(void) {
    char *held = malloc(30);
    held[0] = 0;
    fail();
    return 0;
}
