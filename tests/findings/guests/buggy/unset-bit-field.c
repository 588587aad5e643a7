#include <stdio.h>

struct flags {
    unsigned read : 1, write : 1;
};

int main(void) {
    struct flags f;
    f.read = 1;
    if (f.read)
        puts("read");
    if (f.write)
        puts("write");
    return 0;
}
