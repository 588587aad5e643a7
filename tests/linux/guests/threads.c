#include "show.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum { WORKERS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static _Thread_local long own = 100;
static long total;
static long turn;
static atomic_int flag;

static void *work(void *number) {
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 2000; i++) {
        pthread_mutex_lock(&lock);
        total++;
        pthread_mutex_unlock(&lock);
    }
    pthread_mutex_lock(&lock);
    while (turn != WORKERS - 1 - (long)number)
        pthread_cond_wait(&changed, &lock);
    char *text = strdup("worker");
    printf("%s %ld\n", text, own += (long)number);
    free(text);
    turn++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return (void *)own;
}

static void *raise_flag(void *unused) {
    flag = 1;
    return unused;
}

static void say(void *text) {
    puts(text);
}

static void *sleep_long(void *text) {
    pthread_cleanup_push(say, text);
    sleep(1000);
    pthread_cleanup_pop(0);
    return NULL;
}

static void *outlive(void *main_thread) {
    pthread_join((pthread_t)main_thread, NULL);
    puts("after main");
    exit(4);
}

int main(void) {
    pthread_t threads[WORKERS];
    void *result;
    pthread_barrier_init(&barrier, NULL, WORKERS);
    for (long i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], &result);
        own += (long)result;
    }
    SHOW(total + own);

    pthread_create(threads, NULL, raise_flag, NULL);
    while (!flag)
        continue;
    pthread_detach(threads[0]);

    sem_t empty;
    struct timespec deadline;
    sem_init(&empty, 0, 0);
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec = 0;
    SHOW(sem_timedwait(&empty, &deadline));

    pthread_create(threads, NULL, sleep_long, "cleaned up");
    usleep(1000);
    pthread_cancel(threads[0]);
    pthread_join(threads[0], &result);
    SHOW(result == PTHREAD_CANCELED);

    pthread_create(threads, NULL, outlive, (void *)pthread_self());
    pthread_exit(NULL);
}
