#include <stdio.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    int v[600];
    srand(1);
    for (int i = 0; i < 600; i++)
        v[i] = rand() % 1000;
    qsort(v, 20, sizeof *v, compare);
    qsort(v, 600, sizeof *v, compare);
    int key = v[77];
    int *found = bsearch(&key, v, 600, sizeof *v, compare);
    printf("%d\n", *found);
    return 0;
}
