#include <stdio.h>
#include <stdlib.h>

static int divide(int a, int b, int *quotient, int *rest) {
    if (!b)
        return 0;
    *quotient = a / b;
    *rest = a % b;
    return 1;
}

static void bump(int n, int *out) {
    int *p = &n;
    ++*p;
    *out = n;
}

int main(void) {
    int q, r;
    if (!divide(1, 0, &q, &r) && divide(17, 5, &q, &r))
        bump(q, &q);
    div_t d = div(q, r);
    printf("%d %d\n", d.quot, d.rem);
    return 0;
}
