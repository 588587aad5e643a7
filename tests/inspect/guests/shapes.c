#include <alloca.h>
#include <stdlib.h>
#include <string.h>

struct padded {
    char tag;
    double weight;
    short count;
};

struct message {
    int length;
    char body[];
};

struct node {
    int value;
    struct node *next;
};

typedef unsigned long Ticket;

static void *allocate(size_t size) {
    return malloc(size);
}

static struct padded make_padded(void) {
    return (struct padded){'p', 2.5, 3};
}

static double half(int whole) {
    return whole / 2.0;
}

static int many(int a, int b, int c, int d, int e, int f, int seventh) {
    int *last = &seventh;
    return a + b + c + d + e + f + *last;
}

static void on_the_stack(int argc, char **argv) {
    int before[2] = {1, 2};
    int after[2] = {3, 4};
    int *end = before + 2;
    int *start = after;
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int(*row)[3] = &grid[1];
    int *cell = &grid[1][0];
    int long_array[100] = {[70] = 7};
    int *inside = &long_array[70];
    char *scratch = alloca(16);
    strcpy(scratch, "made here");
    const char *accent = "café\n" + 2;
    Ticket ticket = 5;
    struct padded partly;
    partly.tag = 'x';
    {
        int ticket = 6;
        argc += ticket; // Inner block.
    }
    argc = 0; // Stack done.
}

static void on_the_heap(void) {
    struct message *message = malloc(sizeof *message + 6);
    strcpy(message->body, "hello");
    struct node *head = allocate(sizeof *head);
    head->next = allocate(sizeof *head);
    head->next->value = 8;
    void *raw = malloc(5);
    int **rows = malloc(3 * sizeof *rows);
    for (int i = 0; i < 3; i++)
        rows[i] = calloc(i + 2, sizeof **rows);
    int *stale = malloc(100);
    free(stale);
    int *fresh = malloc(100);
    head = NULL; // Heap built.
    rows = NULL;
    raw = NULL; // Heap lost.
}

int main(int argc, char **argv) {
    on_the_stack(argc, argv);
    on_the_heap();
    make_padded();
    half(5);
    many(1, 2, 3, 4, 5, 6, 7);
    return 0;
}
