#include <ucontext.h>
static ucontext_t caller, callee;
static int result;

static void generate(void) {
    int numbers[2] = {1, 2}, *p = numbers;
    swapcontext(&callee, &caller);
    result += p[1];
}

static void run(char *stack, int size) {
    int mine[2] = {3, 4}, *p = mine;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    callee.uc_link = &caller;
    makecontext(&callee, generate, 0);
    swapcontext(&caller, &callee);
    swapcontext(&caller, &callee);
    result += p[1];
}

int main(void) {
    static char fixed[16384];
    char local[16384];
    run(fixed, sizeof fixed);
    run(local, sizeof local);
    run(fixed, sizeof fixed);
    return result != 18;
}
