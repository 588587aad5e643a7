#include <stdlib.h>

int main(void) {
    char *p = malloc(8);
    p = "text";
    free(p);
    return 0;
}
