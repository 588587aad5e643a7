#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
struct account {
    int balance;
    pthread_mutex_t lock;
} * bank;
static void *transfer(void *from) {
    pthread_mutex_lock(&bank[from != 0].lock);
    sleep(1);
    pthread_mutex_lock(&bank[!from].lock); // deadlock: bank\[1\].lock, which thread 3 holds
    return 0;
}
int main(void) {
    pthread_t threads[2];
    bank = calloc(2, sizeof *bank);
    pthread_create(&threads[0], 0, transfer, 0);
    pthread_create(&threads[1], 0, transfer, bank);
    pthread_join(threads[0], 0);
}
