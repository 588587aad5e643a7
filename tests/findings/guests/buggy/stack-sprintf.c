#include <stdio.h>

int main(void) {
    char digits[4];
    int n = 12345;
    sprintf(digits, "%d", n);
    return 0;
}
