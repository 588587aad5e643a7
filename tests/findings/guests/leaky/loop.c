#include <stdlib.h>

int main(void) {
    char *p;
    for (int i = 0; i < 3; i++)
        p = malloc(16);
    p = NULL;
    return p != NULL;
}
