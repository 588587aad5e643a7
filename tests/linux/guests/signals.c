#include "show.h"
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

static volatile sig_atomic_t caught;
static sigjmp_buf escape;
static char *page;
static int ends[2];

static void count(int number) {
    caught += number;
}

static void on(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = flags}, NULL);
}

static void describe(int number, siginfo_t *info, void *context) {
    (void)context;
    printf("signal %d, code %d, value %d\n", number, info->si_code, info->si_value.sival_int);
}

static void blocking(void) {
    sigset_t set;
    sigset_t before;
    signal(SIGUSR1, count);
    on(SIGRTMIN, describe, SA_SIGINFO);
    sigfillset(&set);
    sigprocmask(SIG_BLOCK, &set, &before);
    for (int i = 1; i <= 2; i++) {
        kill(getpid(), SIGUSR1);
        sigqueue(getpid(), SIGRTMIN, (union sigval){i});
    }
    sigpending(&set);
    SHOW(sigismember(&set, SIGUSR1) + caught);
    SHOW(sigsuspend(&before));
    SHOW(caught);
    sigprocmask(SIG_SETMASK, NULL, &set);
    SHOW(sigismember(&set, SIGUSR1));
    raise(SIGUSR2);
    SHOW(sigwaitinfo(&set, NULL));
    SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));
    SHOW(signal(SIGKILL, count));
    raise(SIGTERM);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void feed(int number) {
    write(ends[1], "x", number == SIGALRM);
}

static void interrupting(void) {
    char byte;
    struct timespec left;
    pipe(ends);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count}, NULL);
    ualarm(10000, 10000);
    SHOW(read(ends[0], &byte, 1));
    SHOW(nanosleep(&(struct timespec){100, 500000000}, &left));
    SHOW(left.tv_sec > 90);
    SHOW(pause());
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = feed, .sa_flags = SA_RESTART}, NULL);
    SHOW(read(ends[0], &byte, 1));
    alarm(50);
    SHOW(alarm(0));
}

static void clobber(int number) {
    volatile double value = number;
    caught += value * 1.5 + (long double)value > 0;
}

static void in_the_middle_of_arithmetic(void) {
    signal(SIGALRM, clobber);
    ualarm(200, 200);
    int wrong = 0;
    for (int i = 1; caught < 5; i++)
        wrong += (i * 0.5 + i * 1.5L) / 2 != i;
    SHOW(wrong);
}

static void unprotect(int number, siginfo_t *info, void *context) {
    (void)context;
    printf("%d %d %d\n", number, info->si_code, (int)((char *)info->si_addr - page));
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void leave(int number) {
    siglongjmp(escape, number);
}

static int recurse(int depth) {
    volatile char frame[20000];
    frame[0] = depth;
    return recurse(depth + 1) + frame[0];
}

static void faults(void) {
    page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    on(SIGSEGV, unprotect, SA_SIGINFO);
    page[17] = 3;
    SHOW(page[17]);
    volatile int zero = 0;
    signal(SIGFPE, leave);
    if (SHOW(sigsetjmp(escape, 1)) == 0)
        zero = 7 / zero;
    sigaltstack(&(stack_t){.ss_sp = malloc(65536), .ss_size = 65536}, NULL);
    struct sigaction once = {.sa_handler = leave, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &once, NULL);
    if (SHOW(sigsetjmp(escape, 1)) == 0)
        recurse(0);
    recurse(0);
}

static void children(void) {
    signal(SIGCHLD, count);
    if (fork() == 0)
        _exit(0);
    wait(NULL);
    SHOW(caught);
    signal(SIGCHLD, SIG_IGN);
    if (fork() == 0)
        _exit(0);
    SHOW(wait(NULL));
    abort();
}

static void clocks(void) {
    struct timespec before;
    struct timespec after;
    struct timeval now;
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(20000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    SHOW((after.tv_sec - before.tv_sec) * 1e9 + after.tv_nsec - before.tv_nsec >= 2e7);
    gettimeofday(&now, NULL);
    SHOW(labs(time(NULL) - now.tv_sec) < 60);
    while (clock() < CLOCKS_PER_SEC / 200)
        continue;
    SHOW(nanosleep(&(struct timespec){0, 1000000000}, NULL));
}

int main(void) {
    IN_CHILD(blocking);
    IN_CHILD(interrupting);
    IN_CHILD(in_the_middle_of_arithmetic);
    IN_CHILD(faults);
    IN_CHILD(children);
    IN_CHILD(clocks);
}
