// The block was requested as 8 bytes but the struct needs 16: the store to price is flagged as past
// the request, yet shown landing in the chunk's 24 usable bytes, which is why the program runs on.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

struct item {
    long code;
    long price;
};

int main(void) {
    struct item *it = malloc(sizeof it); /* deliberate bug: the size of the pointer */
    it->code = 7;
    it->price = 250;
    printf("%ld usable=%zu\n", it->price, malloc_usable_size(it));
    free(it);
    return 0;
}
