#include <stdio.h>

int main(void) {
    const char *a = "kitten", *b = "sitting";
    int d[7][8];
    for (int i = 0; i <= 6; i++)
        for (int j = 0; j <= 7; j++) {
            if (!i || !j) {
                d[i][j] = i + j;
                continue;
            }
            int best = d[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
            if (d[i - 1][j] + 1 < best)
                best = d[i - 1][j] + 1;
            if (d[i][j - 1] + 1 < best)
                best = d[i][j - 1] + 1;
            d[i][j] = best;
        }
    printf("%d\n", d[6][7]);
    return 0;
}
