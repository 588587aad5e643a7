#include <stdlib.h>
#include <string.h>

int main(void) {
    size_t count = 100;
    short *v = malloc(count * sizeof *v);
    memset(v, 0, count * sizeof(int));
    return 0;
}
