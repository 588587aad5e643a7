#include <signal.h>
static void again(int number) {
    signal(number, SIG_DFL);
    raise(number);
}
int main(int argc, char **argv) {
    signal(SIGFPE, again);
    return 10LL / (argc - 1); // division-by-zero: divides an integer by zero
}
