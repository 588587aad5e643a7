#include <stdlib.h>

int main(void) {
    char *big = malloc(1 << 20);
    big[0] = 1;
    free(big);
    return big[0];
}
