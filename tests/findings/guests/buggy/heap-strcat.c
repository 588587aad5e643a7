#include <stdlib.h>
#include <string.h>

int main(void) {
    char *path = malloc(8);
    const char *parts[] = {"/usr", "/local"};
    path[0] = '\0';
    for (int i = 0; i < 2; i++)
        strcat(path, parts[i]);
    free(path);
    return 0;
}
