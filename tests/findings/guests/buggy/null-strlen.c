#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *home = getenv("NO_SUCH_VARIABLE");
    return strlen(home) > 3;
}
