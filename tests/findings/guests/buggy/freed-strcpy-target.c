#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    char *copy = malloc(200);
    free(copy);
    strcpy(copy, argv[argc - 1] + strlen(argv[0]) - 1);
    return 0;
}
