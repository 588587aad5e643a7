#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    for (int i = 0; i < 2; i++) {
        if (!fork()) {
            void **list = malloc(100);
            *list = malloc(10);
            list = 0;
            return 0;
        }
        wait(0);
    }
}
