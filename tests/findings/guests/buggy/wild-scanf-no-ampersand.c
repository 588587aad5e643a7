#include <stdio.h>

int main(void) {
    int n = 5000000;
    sscanf("12", "%d", n);
    return 0;
}
