#include <unistd.h>
int main(void) {
    int ends[2];
    char byte;
    pipe(ends);
    if (!fork())
        read(ends[0], &byte, 1); // deadlock: A child process waits here for ever, for a pipe
    return 0;
}
