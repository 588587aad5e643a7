#include <stdio.h>

int main(void) {
    int n;
    sscanf("many", "%d", &n);
    if (n > 0)
        puts("positive");
    return 0;
}
