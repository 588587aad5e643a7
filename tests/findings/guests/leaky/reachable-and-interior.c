#include <stdio.h>
#include <stdlib.h>

static char *kept, *inside;

int main(void) {
    kept = malloc(100);
    inside = malloc(50);
    inside += 10;
    printf("%d\n", kept != inside);
    return 0;
}
