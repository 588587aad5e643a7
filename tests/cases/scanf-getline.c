// scanf stores 3 into copies; getline makes line point at a heap block that libc allocated ("green
// tea\n"). stdio's own buffers are labelled as libc's, and are not reported as the program's leaks.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int copies = 0;
    char *line = NULL;
    size_t room = 0;
    if (scanf("%d ", &copies) != 1)
        return 1;
    ssize_t length = getline(&line, &room, stdin);
    if (length < 0)
        return 1;
    printf("%d x %zd: %s", copies, length, line);
    free(line);
    return 0;
}
