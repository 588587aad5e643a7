#include <stdlib.h>

int main(void) {
    char *fits = malloc(128 * 1024);
    char *mapped = malloc(200000);
    free(mapped);
    char *again = malloc(200000);
    free(again);
    free(fits);
    return 0;
}
