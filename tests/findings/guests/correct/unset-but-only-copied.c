#include <stdio.h>
#include <string.h>

int main(void) {
    int unused, copy = unused, spare[4], more[4];
    memcpy(more, spare, sizeof more);
    copy = 3;
    int zero = unused & 0;
    if (copy == 3 && !zero)
        puts("fine");
    return 0;
}
