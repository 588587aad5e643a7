// Two threads add to one counter without a lock.
#include <pthread.h>
#include <stdio.h>

static int counter;
static _Thread_local int mine;

static void *add(void *amount) {
    mine = *(int *)amount;
    int seen = counter;
    counter = seen + mine; // store
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    int amounts[2] = {1, 10};
    pthread_create(&threads[0], NULL, add, &amounts[0]);
    pthread_create(&threads[1], NULL, add, &amounts[1]);
    pthread_join(threads[0], NULL); // join
    pthread_join(threads[1], NULL);
    printf("%d\n", counter);
    return 0;
}
