#include <signal.h>
#include <unistd.h>
int main(void) {
    if (!fork())
        return kill(getppid(), SIGTERM);
    pause(); // aborted: SIGTERM .* another process sent
    return 0;
}
