#include <stdlib.h>

int main(void) {
    char *a = malloc(24);
    free(a);
    char *b = malloc(24);
    b[0] = 0;
    free(a);
    return 0;
}
