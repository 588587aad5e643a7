#include <stdio.h>

static int first[8], second[8], third[5];

static int last_of(const int *end) {
    return end[-1];
}

int main(void) {
    int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
    int sum = last_of(first + 8) + last_of(second + 8) + last_of(&third[5]) + last_of(a + 4) +
              last_of(&b[4]);
    for (int *p = first + 8; p != first;)
        sum += *--p;
    for (int *p = second; p < second + 8; p++)
        sum += *p;
    printf("%d\n", sum);
    return 0;
}
