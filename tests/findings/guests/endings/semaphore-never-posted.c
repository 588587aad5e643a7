#include <semaphore.h>
int main(void) {
    sem_t ready[2];
    sem_init(&ready[1], 0, 0);
    sem_wait(&ready[1]); // deadlock: the semaphore ready\[1\]
    return 0;
}
