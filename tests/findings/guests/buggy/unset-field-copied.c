#include <stdio.h>

struct options {
    int width;
    int verbose;
};

static void show(struct options o) {
    if (o.verbose)
        puts("verbose");
}

int main(void) {
    struct options a;
    a.width = 80;
    struct options b = a;
    show(b);
    return 0;
}
