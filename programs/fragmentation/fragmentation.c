#include <stdlib.h>

int main(void) {
    char *wide = malloc(3000);
    char *post = malloc(16);
    char *narrow = malloc(2000);
    char *fence = malloc(16);
    free(wide);
    free(narrow);

    char *big = malloc(4000);
    char *snug = malloc(1500);
    free(snug);

    free(big);
    free(post);
    free(fence);
    return 0;
}
