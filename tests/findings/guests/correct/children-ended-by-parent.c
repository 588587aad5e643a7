#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    int *kept = malloc(4), status;
    pid_t child = fork();
    if (!child)
        pause();
    usleep(1000);
    kill(child, SIGKILL);
    wait(&status);
    free(kept);
    return !WIFSIGNALED(status);
}
