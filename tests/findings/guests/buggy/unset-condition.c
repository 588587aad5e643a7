#include <stdio.h>

int main(void) {
    int flag;
    if (flag)
        puts("set");
    return 0;
}
