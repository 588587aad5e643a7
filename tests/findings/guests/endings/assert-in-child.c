#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    if (!fork())
        assert(argc == 5); // assertion-failed: "argc == 5"
    wait(0);
    return 0;
}
