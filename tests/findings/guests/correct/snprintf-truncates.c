#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char small[6];
    int needed = snprintf(small, sizeof small, "%s-%d", "value", 42);
    char *whole = malloc(needed + 1);
    snprintf(whole, needed + 1, "%s-%d", "value", 42);
    if (strncmp(small, whole, 5) == 0 && snprintf(NULL, 0, "%d", 100) == 3)
        puts(whole);
    free(whole);
    return 0;
}
