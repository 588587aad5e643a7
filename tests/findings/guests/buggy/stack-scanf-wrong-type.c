#include <stdio.h>

int main(void) {
    int n = 0;
    sscanf("42", "%ld", &n);
    return n;
}
