#include <stdlib.h>

int *make_pair(int first) {
    int *pair = malloc(2 * sizeof(int));
    pair[0] = first;
    pair[1] = first + 1;
    return pair;
}

int main(void) {
    int *p = make_pair(7);
    int sum = p[0] + p[1];
    free(p);
    p = NULL;
    return 0;
}
