#include <stdio.h>

int main(void) {
    double total;
    total += 1.5;
    printf("%.1f\n", total > 1e300 ? 0.0 : 1.0);
    return 0;
}
