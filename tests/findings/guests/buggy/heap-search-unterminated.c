#include <stdlib.h>
#include <string.h>
int main(void) {
    char *text = memcpy(malloc(3), "abc", 3);
    char *found = strchr(text, '=');
    free(text);
    return found != 0;
}
