#include <stdio.h>
#include <string.h>

static void sort(int *v, int n) {
    if (n < 2)
        return;
    int half = n / 2, merged[n], *a = v, *b = v + half;
    sort(a, half);
    sort(b, n - half);
    for (int i = 0; i < n; i++)
        merged[i] = b == v + n || (a < v + half && *a <= *b) ? *a++ : *b++;
    memcpy(v, merged, sizeof merged);
}

int main(void) {
    int v[] = {5, 2, 9, 1, 7, 3, 8};
    sort(v, 7);
    for (int i = 0; i < 7; i++)
        printf("%d\n", v[i]);
    return 0;
}
