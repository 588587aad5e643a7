// A queue in a ring buffer, whose indices wrap around.
#include <stdbool.h>
#include <stdio.h>

#define CAPACITY 8

typedef struct {
    int items[CAPACITY];
    int front, rear, size;
} Queue;

bool enqueue(Queue *q, int value) {
    if (q->size == CAPACITY)
        return false;
    q->items[q->rear] = value;
    q->rear = (q->rear + 1) % CAPACITY;
    q->size++;
    return true;
}

int dequeue(Queue *q) {
    int value = q->items[q->front];
    q->front = (q->front + 1) % CAPACITY;
    q->size--;
    return value;
}

int main(void) {
    Queue line;
    line.front = line.rear = line.size = 0;
    int ticket = 101;
    while (ticket <= 106)
        enqueue(&line, ticket++);
    for (int i = 0; i < 4; i++)
        printf("serving %d\n", dequeue(&line));
    while (enqueue(&line, ticket))
        ticket++;
    printf("%d waiting, %d turned away\n", line.size, ticket);
    return 0;
}
