// As a test framework does, to see that a function refuses its argument.
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
static sigjmp_buf back;
static volatile int zero;

static void recover(int number) {
    siglongjmp(back, 1);
}

static void finish(void) {
    exit(0);
}

int main(void) {
    signal(SIGABRT, recover);
    signal(SIGFPE, recover);
    if (!sigsetjmp(back, 1))
        assert(zero);
    if (!sigsetjmp(back, 1))
        return 7 / zero;
    finish();
}
