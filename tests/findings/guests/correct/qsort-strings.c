#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(void) {
    const char *names[] = {"pear", "fig", "banana", "kiwi", "apple"};
    char *copies[5];
    for (int i = 0; i < 5; i++)
        copies[i] = strdup(names[i]);
    qsort(copies, 5, sizeof *copies, compare);
    for (int i = 0; i < 5; i++) {
        puts(copies[i]);
        free(copies[i]);
    }
    return 0;
}
