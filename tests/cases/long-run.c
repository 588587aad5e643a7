// Well over 1,000 line steps: the run reaches the end with no step-limit refusal, can be stepped
// back, and the last picture shows found = 303 with the 2000-byte array drawn compactly.
#include <stdio.h>

int main(void) {
    char crossed[2000] = {0};
    int found = 0;
    for (int n = 2; n < 2000; n++) {
        if (crossed[n])
            continue;
        found++;
        for (int m = n * n; m < 2000; m += n)
            crossed[m] = 1;
    }
    printf("%d\n", found);
    return 0;
}
