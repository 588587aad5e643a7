#include <stdio.h>

int *seven(void) {
    int t = 7;
    int *address = &t;
    return address;
}

int square(int n) {
    int width = n;
    int height = n;
    int area = width * height;
    return area;
}

int main(void) {
    int *p = seven();
    int before = *p;
    square(5);
    int after = *p;
    printf("%d, then %d\n", before, after);
    return 0;
}
