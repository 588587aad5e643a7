// A little of everything that a replay must repeat: input, files, a pipe, exec, a timer, and a
// race.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile long counter;
static volatile long alarms;

static void count_alarm(int number) {
    alarms += number;
}

void *race(void *unused) {
    for (int i = 0; i < 40000; i++)
        counter++;
    return unused;
}

static void converse_with_child(char *self) {
    int ends[2];
    char text[64];
    pipe(ends);
    if (fork() == 0) {
        dup2(ends[1], 1);
        execl(self, self, "child", (char *)NULL);
    }
    close(ends[1]);
    for (long size; (size = read(ends[0], text, 10)) > 0;)
        write(1, text, size);
    wait(NULL);
}

int main(int count, char **arguments) {
    unsigned noise;
    getrandom(&noise, sizeof noise, 0);
    if (count > 1)
        return printf("child %d at %ld drew %u\n", getpid(), clock(), noise);
    signal(SIGALRM, count_alarm);
    ualarm(150, 150);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, race, NULL);
    char line[32];
    while (fgets(line, sizeof line, stdin)) {
        FILE *log = fopen("/tmp/log", "a");
        fputs(line, log);
        printf("log holds %ld at %ld\n", ftell(log), counter);
        fclose(log);
        converse_with_child(arguments[0]);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    printf("counter %ld, alarms %ld\n", counter, alarms);
    return *(volatile int *)NULL;
}
