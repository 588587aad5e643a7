#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int main(void) {
    const char *words[] = {"one", "two", "three", "four"};
    const char *swapped = words[1];
    words[1] = words[3];
    words[3] = swapped;
    sem_t places;
    sem_init(&places, 0, 3); // Before.
    FILE *out = fopen("notes.txt", "w");
    FILE *in = fopen("notes.txt", "r");
    fgetc(in);
    pthread_mutex_lock(&lock);
    return fclose(out); // Open.
}
