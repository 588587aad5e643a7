#include <stdlib.h>
#include <string.h>

int main(void) {
    char *p = strdup("  padded");
    while (*p == ' ')
        p++;
    free(p);
    return 0;
}
