#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct task {
    int from;
    long *result;
};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long total;
static _Thread_local int mine[4];

static void *work(void *argument) {
    struct task *task = argument;
    int local[50];
    for (int i = 0; i < 50; i++)
        mine[i % 4] = local[i] = task->from + i;
    task->result = malloc(sizeof(long));
    *task->result = local[49] + mine[1];
    pthread_mutex_lock(&lock);
    total += *task->result;
    pthread_mutex_unlock(&lock);
    return task->result;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        pthread_t threads[3];
        struct task tasks[3];
        for (int i = 0; i < 3; i++) {
            tasks[i].from = i;
            pthread_create(&threads[i], NULL, work, &tasks[i]);
        }
        for (int i = 0; i < 3; i++) {
            void *result;
            pthread_join(threads[i], &result);
            if (*(long *)result > 0)
                free(result);
        }
    }
    printf("%ld\n", total);
    return 0;
}
