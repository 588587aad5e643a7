// Transposes a matrix whose rows are allocated one by one.
#include <stdio.h>
#include <stdlib.h>

int **new_matrix(int rows, int cols) {
    int **m = malloc(rows * sizeof(int *));
    for (int r = 0; r < rows; r++)
        m[r] = malloc(cols * sizeof(int));
    return m;
}

void free_matrix(int **m, int rows) {
    for (int r = 0; r < rows; r++)
        free(m[r]);
    free(m);
}

int main(void) {
    int rows = 3, cols = 4;
    int **a = new_matrix(rows, cols);
    int **t = new_matrix(cols, rows);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            a[i][j] = i * cols + j + 1;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            t[j][i] = a[i][j];
    for (int i = 0; i < cols; i++)
        printf("%2d %2d %2d\n", t[i][0], t[i][1], t[i][2]);
    free_matrix(a, rows);
    free_matrix(t, cols);
    return 0;
}
