#include <assert.h>
#include <signal.h>
#include <unistd.h>
static void leave(int signal) {
    _exit(3);
}
int main(int argc, char **argv) {
    signal(SIGABRT, leave);
    assert(argc == 2); // assertion-failed: "argc == 2"
}
