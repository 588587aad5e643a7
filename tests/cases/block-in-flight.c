// Each block stays on screen, not marked leaked, while only the return register points at it.
// After the second assignment to slot, the block holding 17 is still drawn, marked leaked (4
// bytes).
#include <stdio.h>
#include <stdlib.h>

static int *boxed(int value) {
    int *cell = malloc(sizeof *cell);
    *cell = value;
    return cell;
}

int main(void) {
    int *slot = boxed(17);
    slot = boxed(29);
    printf("%d\n", *slot);
    free(slot);
    return 0;
}
