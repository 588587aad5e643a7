// job.apply is shown as pointing at code, by name (twice, then negate), not at heap or garbage.
// job.state reads QUEUED, then DONE, by enumerator name.
#include <stdio.h>

typedef enum { QUEUED = 3, DONE = 9 } State;
typedef struct {
    State state;
    int (*apply)(int);
} Job;

static int twice(int v) {
    return 2 * v;
}
static int negate(int v) {
    return -v;
}

int main(void) {
    Job job = {QUEUED, twice};
    int value = job.apply(6);
    job.apply = negate;
    value = job.apply(value);
    job.state = DONE;
    printf("%d %d\n", value, job.state);
    return 0;
}
