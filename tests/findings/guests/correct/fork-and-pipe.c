#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int ends[2], status;
    char *buffer = malloc(16);
    pipe(ends);
    if (fork() == 0) {
        strcpy(buffer, "child");
        write(ends[1], buffer, 6);
        free(buffer);
        _exit(0);
    }
    wait(&status);
    if (read(ends[0], buffer, 16) == 6 && WIFEXITED(status))
        puts(buffer);
    free(buffer);
    return 0;
}
