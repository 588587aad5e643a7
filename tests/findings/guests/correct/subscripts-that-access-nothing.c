#include <stdio.h>

#define FIRST 0

long first[4];
long *first_end;

int main(void) {
    struct {
        int v[9];
    } s = {{0}};
    int x = 1;
    int v[3] = {0};
    x = 2; // v[3] would land on x.
    x = sizeof v[3] + sizeof(v[3]) /* v[3] */ + s.v[3] + (&s)->v[3];
    x = printf("v[3] %d %d\n", v[FIRST], x);
    first_end = &first[4];
    first_end = &(first[4]);
    return first_end[-1] + (x < 0);
}
