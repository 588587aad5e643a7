#include <unistd.h>
int main(void) {
    alarm(1);
    sleep(5); // aborted: SIGALRM .* timer
    return 0;
}
