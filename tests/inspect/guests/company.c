// A thread and a child process, whose steps fall between main's.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

int shared;

static void *count(void *unused) {
    for (int i = 0; i < 2; i++)
        shared++;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    pthread_join(thread, NULL);
    if (fork() == 0) {
        shared = 10;
        _exit(shared);
    }
    int status;
    wait(&status);
    shared = status;
    return 0;
}
