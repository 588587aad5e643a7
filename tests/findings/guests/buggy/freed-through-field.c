#include <stdlib.h>

struct owner {
    char *text;
};

static void release(struct owner o) {
    free(o.text);
}

int main(void) {
    struct owner a = {calloc(8, 1)};
    struct owner b = a;
    release(a);
    b.text[0] = 'x';
    return 0;
}
