// Stacks that are static, on the heap and inside main's frame, all switched by one function.
#include <stdlib.h>
#include <ucontext.h>
enum { COUNT = 4, SIZE = 16384 };
static ucontext_t contexts[COUNT + 1];
static int current = COUNT, total, *shared[COUNT];

static void switch_to(int next) {
    int previous[1] = {current}, *kept = previous;
    current = next;
    if (swapcontext(&contexts[*kept], &contexts[next]) || current != *kept)
        exit(1);
}

static void work(int self) {
    int numbers[2] = {self, 1}, *mine = numbers;
    shared[self] = numbers;
    for (int turn = 0; turn < 3; turn++) {
        switch_to(turn == 1 && self ? self - 1 : (self + 1) % (COUNT + 1));
        total += mine[1] + shared[0][1];
    }
    for (;;)
        switch_to(COUNT);
}

int main(void) {
    static char fixed[SIZE];
    char local[SIZE];
    char *stacks[COUNT] = {malloc(SIZE), malloc(SIZE), fixed, local};
    for (int i = 0; i < COUNT; i++) {
        if (getcontext(&contexts[i]))
            return 1;
        contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = SIZE};
        makecontext(&contexts[i], (void (*)(void))work, 1, i);
    }
    for (int i = 0; i < 12; i++) {
        switch_to(i % COUNT);
        total += shared[i % COUNT][0];
    }
    free(stacks[0]);
    free(stacks[1]);
    return total != 42;
}
