#include <stdlib.h>
#include <string.h>

int main(void) {
    char *p = malloc(5);
    memcpy(p, "hello", 5);
    size_t length = strlen(p);
    free(p);
    return length == 0;
}
