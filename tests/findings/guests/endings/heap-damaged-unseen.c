#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char text[32];
    void *block = malloc(24), *copy;
    sprintf(text, "%p", block);
    sscanf(text, "%p", &copy);
    ((volatile size_t *)copy)[-1] = 1;
    free(block); // aborted: free finds the heap damaged .* "free\(\): invalid
    return 0;
}
