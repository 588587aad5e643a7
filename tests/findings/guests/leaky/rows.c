#include <stdlib.h>
#include <string.h>

int main(void) {
    char **rows = malloc(4 * sizeof *rows);
    for (int i = 0; i < 4; i++)
        rows[i] = strdup("row");
    free(rows);
    return 0;
}
