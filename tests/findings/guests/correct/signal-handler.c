#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t seen;

static void handle(int number, siginfo_t *information, void *context) {
    int copy[2] = {number, information->si_signo};
    seen = copy[0] == copy[1] && context;
}

int main(void) {
    struct sigaction action;
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO;
    sigemptyset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    if (seen)
        puts("seen");
    return 0;
}
