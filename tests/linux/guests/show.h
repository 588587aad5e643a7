// Prints a call with its result, so that a run can be compared with a native one line by line.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static inline long show(const char *call, long result) {
    printf("%s = %ld %s\n", call, result, result == -1 ? strerror(errno) : "");
    fflush(stdout);
    return result;
}

#define SHOW(call) show(#call, (long)(call))

// Runs a function in a child, and prints how the child ended.
static inline void in_child(const char *name, void (*run)(void)) {
    int status;
    fflush(stdout);
    if (fork() == 0) {
        run();
        exit(0);
    }
    wait(&status);
    printf("%s: exit %d, signal %d\n", name, WEXITSTATUS(status), WTERMSIG(status));
}

#define IN_CHILD(run) in_child(#run, run)
