#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct text {
    size_t length;
    char bytes[];
};
static struct {
    int count;
    int items[];
} primes = {3, {2, 3, 5}};

int main(void) {
    struct text *t = malloc(sizeof *t + 6);
    t->length = 5;
    memcpy(t->bytes, "hello", 6);
    for (int i = 0; i < primes.count; i++)
        printf("%c %d\n", t->bytes[i], primes.items[i]);
    free(t);
    return 0;
}
