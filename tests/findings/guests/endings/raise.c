#include <signal.h>
int main(void) {
    raise(SIGSEGV); // aborted: killed by SIGSEGV
    return 0;
}
