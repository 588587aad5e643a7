#include <stdlib.h>
#include <unistd.h>

int main(void) {
    char *buffer = malloc(4);
    ssize_t got = read(0, buffer, 16);
    free(buffer);
    return got < 0;
}
