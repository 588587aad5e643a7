#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    fputs("out of memory in malloc\n", stderr);
    if (argc == 1)
        abort(); // aborted: calls abort
    return 0;
}
