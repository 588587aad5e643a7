#include <stdio.h>
#include <stdlib.h>

static void multiply(int n, double a[n][n], double b[n][n], double (*out)[n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            out[i][j] = 0;
            for (int k = 0; k < n; k++)
                out[i][j] += a[i][k] * b[k][j];
        }
}

int main(void) {
    for (int n = 1; n < 5; n++) {
        double a[n][n], (*out)[n] = malloc(sizeof a);
        for (int i = 0; i < n * n; i++)
            a[i / n][i % n] = i;
        multiply(n, a, a, out);
        printf("%g\n", out[n - 1][n - 1]);
        free(out);
    }
    return 0;
}
