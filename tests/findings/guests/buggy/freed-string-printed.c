#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *name = strdup("a name long enough to outlast the links");
    free(name);
    printf("hello %s!\n", name);
    return 0;
}
