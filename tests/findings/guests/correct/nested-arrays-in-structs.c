#include <stdio.h>

struct row {
    long id;
    char pad[21];
    int cells[5];
};
struct sheet {
    char title[40];
    struct row rows[3];
};
static struct sheet shared[2];

static long work(long a) {
    return a + 1;
}

int main(void) {
    struct sheet local[2];
    long sum = 0;
    for (int s = 0; s < 2; s++)
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 5; c++) {
                local[s].rows[r].cells[c] = work(s) + work(r) * work(c);
                shared[s].rows[r].cells[c] = local[s].rows[r].cells[c];
                local[s].rows[r].pad[c] = 1;
                int *cell = &local[s].rows[r].cells[c];
                sum += *cell + shared[s].rows[r].cells[c];
            }
    printf("%ld\n", sum);
    return 0;
}
