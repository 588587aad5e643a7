// A priority queue as a binary min-heap in a malloc'd array.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int *keys;
    int size;
    int capacity;
} MinHeap;

void insert(MinHeap *h, int key) {
    int i = h->size++;
    while (i > 0 && h->keys[(i - 1) / 2] > key) {
        h->keys[i] = h->keys[(i - 1) / 2];
        i = (i - 1) / 2;
    }
    h->keys[i] = key;
}

int extract_min(MinHeap *h) {
    int min = h->keys[0];
    int last = h->keys[--h->size];
    int i = 0, child;
    while ((child = 2 * i + 1) < h->size) {
        if (child + 1 < h->size && h->keys[child + 1] < h->keys[child])
            child++;
        if (last <= h->keys[child])
            break;
        h->keys[i] = h->keys[child];
        i = child;
    }
    h->keys[i] = last;
    return min;
}

int main(void) {
    int input[] = {40, 25, 70, 10, 55, 30, 5, 85, 20};
    MinHeap *heap = malloc(sizeof(MinHeap));
    heap->size = 0;
    heap->capacity = 12;
    heap->keys = malloc(heap->capacity * sizeof(int));
    for (int i = 0; i < 9; i++)
        insert(heap, input[i]);
    for (int i = 0; i < 4; i++)
        printf("%d\n", extract_min(heap));
    free(heap->keys);
    free(heap);
    return 0;
}
