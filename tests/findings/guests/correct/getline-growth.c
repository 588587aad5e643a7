#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *line = malloc(2);
    size_t capacity = 2;
    ssize_t length;
    while ((length = getline(&line, &capacity, stdin)) > 0)
        if (line[length - 1] == '\n')
            printf("%zd %s", length, line);
    free(line);
    return 0;
}
