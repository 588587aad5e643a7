// label points into read-only data (not the heap); copy is 6 bytes in main's frame; owned is a heap
// chunk. The last store dies with SIGSEGV, and the picture must say the target is read-only.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *label = "maple";
    char copy[] = "maple";
    char *owned = strdup(label);
    copy[0] = 'M';
    owned[4] = 'E';
    printf("%s %s %s\n", label, copy, owned);
    fflush(stdout);
    free(owned);
    label[2] = 'P';
    return 0;
}
