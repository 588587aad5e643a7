#include <limits.h>
volatile int least = INT_MIN, divisor = -1;
int main(void) {
    return least / divisor; // aborted: does not fit
}
