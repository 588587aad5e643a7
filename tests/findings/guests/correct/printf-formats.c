#include <stdio.h>

int main(void) {
    int n;
    printf("%d %5s %-8.3f %c %lu %p %% %hhx %lld\n", -1, "ab", 2.5, 'x', 7UL, NULL, 300, 1LL << 40);
    printf("%*d|%-*.*s|%Lg|%e|%zu%n\n", 4, 2, 6, 2, "abcdef", 1.5L, 1e-9, sizeof n, &n);
    printf("%2$s %1$d\n", n, "count");
    printf("%d %d %d %d %d %d %d %s %f %f %f %f %f %f %f %f %f %s\n", 1, 2, 3, 4, 5, 6, 7, "s", .1,
           .2, .3, .4, .5, .6, .7, .8, .9, "t");
    return 0;
}
