#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

int counter = 0;

void *add_one(void *unused) {
    int *seen = malloc(sizeof *seen);
    *seen = counter;
    counter = *seen + 1;
    free(seen);
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, add_one, NULL);
    pthread_create(&second, NULL, add_one, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    printf("counter is %d\n", counter);
    return 0;
}
