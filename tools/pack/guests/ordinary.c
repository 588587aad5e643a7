// Compiled when packing, to learn which pages of the compiler an ordinary program needs.
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define TEXT(word) #word

typedef enum { EMPTY, NUMBER = 4, WORD } Kind;

typedef struct Item {
    Kind kind;
    unsigned seen : 1, weight : 5;
    union {
        double number;
        char word[24];
    };
    struct Item *next;
} Item;

static const char *const names[] = {[EMPTY] = "empty", [NUMBER] = TEXT(number), "word"};
static float scale = 1.5F;
int grid[3][4] = {{1, 2}, {3}};

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static long sum(int count, ...) {
    va_list rest;
    va_start(rest, count);
    long total = 0;
    while (count-- > 0)
        total += va_arg(rest, int);
    va_end(rest);
    return total;
}

static Item parse(const char *text) {
    static uint8_t calls;
    Item item = {.kind = isdigit((unsigned char)*text) ? NUMBER : WORD, .weight = ++calls % 7};
    switch (item.kind) {
    case NUMBER: item.number = sqrt(atof(text)) * scale / 3; break;
    case WORD: strncpy(item.word, text, sizeof item.word - 1); break;
    default: assert(false);
    }
    return item;
}

static size_t release(Item *item) {
    size_t count = item->next ? release(item->next) : 0;
    free(item);
    return count + 1;
}

int main(int count, char *words[]) {
    int unused;
    int lengths[count];
    char line[64] = "start";
    int (*order)(const void *, const void *) = compare;
    Item *head = calloc(1, sizeof *head);
    srand(time(NULL));
    for (int i = 0; i < count && head != NULL; i++) {
        Item *item = malloc(sizeof(Item));
        if (!item || errno == ENOMEM)
            goto failed;
        *item = parse(words[i]);
        item->next = head;
        head = item;
        lengths[i] = LARGER((int)strlen(words[i]) / 10, rand() % 6) << 1 | (grid[i & 1][2] ^ ~i);
    }
    qsort(lengths, count, sizeof lengths[0], order);
    do {
        memset(line, 0, sizeof line);
        printf("%s %5.2f %p %zu\n", names[head->kind], -head->number, (void *)head, strlen("x"));
    } while (scanf("%63s", line) == 1 && strcmp(line, "end") != 0);
    printf("done\n");
    printf("%d\n", sum(2, INT_MAX, 'a'));
    return release(head) > 1 ? EXIT_SUCCESS : 2;
failed:
    fprintf(stderr, "out of memory\n");
    exit(1);
#ifdef MISTAKES
    head.kynd = lenghts + parse(1, 2)
#endif
}
