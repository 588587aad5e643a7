#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t requests[] = {4, 22, 23, 24, 39, 40, 41};
    for (int i = 0; i < 7; i++) {
        char *p = malloc(requests[i]);
        size_t usable = malloc_usable_size(p);
        printf("%zu gives %zu\n", requests[i], usable);
        free(p);
    }
    return 0;
}
