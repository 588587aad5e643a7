#include <stdio.h>

struct packet {
    unsigned version : 3;
    int delta : 6;
    unsigned spare : 9;
    unsigned last : 1;
    unsigned long long wide : 40;
};

int main(void) {
    struct packet p;
    p.version = 5;
    p.delta = -3;
    p.last = 1;
    p.wide = 1ULL << 35;
    p.version++;
    if (p.version == 6 && p.delta < 0 && p.last && p.wide)
        printf("%d %d\n", p.version, p.delta);
    return 0;
}
