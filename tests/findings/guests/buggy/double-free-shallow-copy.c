#include <stdlib.h>
#include <string.h>

struct text {
    char *bytes;
    size_t length;
};

static void destroy(struct text *t) {
    free(t->bytes);
}

int main(void) {
    struct text a = {malloc(3000), 3000};
    struct text b;
    memcpy(&b, &a, sizeof a);
    destroy(&a);
    destroy(&b);
    return 0;
}
