#include <stdio.h>

static int find(int key) {
    int found;
    if (key > 0)
        found = key;
    return found;
}

int main(void) {
    if (find(-1) == 3)
        puts("three");
    return 0;
}
