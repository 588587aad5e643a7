#include <stdlib.h>

int main(void) {
    int rows = 2, columns = 4;
    int **m = malloc(rows * sizeof *m);
    for (int r = 0; r < rows; r++)
        m[r] = malloc(rows * sizeof **m);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            m[r][c] = r * c;
    return 0;
}
