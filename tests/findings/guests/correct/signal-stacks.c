#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
enum { SIZE = 32768 };
static sigjmp_buf back;
static int *outside, total;

static void handle(int number) {
    int mine[2] = {1, 2}, *p = mine;
    total += p[1] + outside[1];
    if (number == SIGUSR2)
        siglongjmp(back, 1);
}

static void interrupt_on(char *stack) {
    int numbers[2] = {3, 4};
    outside = numbers;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE}, 0);
    raise(SIGUSR1);
    if (!sigsetjmp(back, 1))
        raise(SIGUSR2);
    total += outside[0];
}

int main(void) {
    static char fixed[SIZE];
    char local[SIZE], *block = malloc(SIZE);
    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, 0);
    sigaction(SIGUSR2, &action, 0);
    interrupt_on(fixed);
    interrupt_on(local);
    interrupt_on(block);
    free(block);
    return total != 45;
}
