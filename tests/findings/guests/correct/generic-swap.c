#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void swap(void *a, void *b, size_t size) {
    unsigned char *x = a, *y = b;
    while (size--) {
        unsigned char t = *x;
        *x++ = *y;
        *y++ = t;
    }
}
struct item {
    char tag;
    char *name;
};

int main(void) {
    struct item a, b;
    a.tag = 1;
    a.name = strdup("first");
    b.tag = 2;
    b.name = strdup("the second, longer");
    swap(&a, &b, sizeof a);
    printf("%c %c\n", a.name[15], b.name[0]);
    free(a.name);
    free(b.name);
    return 0;
}
