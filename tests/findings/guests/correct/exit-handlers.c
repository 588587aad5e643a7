#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *farewell;

static void finish(void) {
    puts(farewell);
    free(farewell);
}

int main(void) {
    farewell = strdup("bye");
    atexit(finish);
    return 0;
}
