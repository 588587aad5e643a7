#include <stdlib.h>

int main(void) {
    int *p = NULL;
    for (int i = 0; i < 3; i++) {
        p = malloc(16);
        p[0] = i;
    }
    return 0;
}
