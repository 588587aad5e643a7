// Ends with blocks of every class. The argument chooses how.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct node {
    struct node *next;
    char payload[20];
};

static struct node *kept;
static char *inside;
static void *empty;
static _Thread_local void *per_thread;

static struct node *list(int length) {
    struct node *head = NULL;
    while (length--) {
        struct node *node = calloc(1, sizeof *node);
        node->next = head;
        head = node;
    }
    return head;
}

static void lose_some(void) {
    list(4);
    struct node *ring = list(3);
    ring->next->next->next = ring;
    struct node *holder = list(1);
    holder->next = list(2);
    free(holder);
    strdup("handed over");
    calloc(1, 200000);
}

static void *work(void *unused) {
    per_thread = NULL;
    lose_some();
    return unused;
}

static void leave(void) {
    void *held = malloc(77);
    exit(held == NULL);
}

int main(int count, char **words) {
    kept = list(2);
    inside = list(3)->payload + 4;
    empty = malloc(0);
    per_thread = malloc(5);
    time_t now = 0;
    printf("%d\n", localtime(&now)->tm_year);
    pthread_t thread;
    if (!strcmp(words[1], "thread"))
        pthread_create(&thread, NULL, work, NULL), pthread_join(thread, NULL);
    else
        lose_some();
    void *local = malloc(9);
    if (!strcmp(words[1], "exit"))
        leave();
    return local == NULL;
}
