#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char line[80];
    strcpy(line, "one, two,,three ,4");
    for (char *token = strtok(line, ", "); token; token = strtok(NULL, ", "))
        if (isalpha((unsigned char)*token))
            puts(token);
    char *copy = strdup("a:b:c"), *rest = copy, *part;
    while ((part = strsep(&rest, ":")))
        puts(part);
    free(copy);
    return 0;
}
