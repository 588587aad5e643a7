#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    char *key;
    int count;
    struct entry *next;
};
static struct entry *buckets[7];

static struct entry *find(const char *key) {
    unsigned hash = 5381;
    for (const char *c = key; *c; c++)
        hash = hash * 33 + *c;
    struct entry **slot = &buckets[hash % 7];
    while (*slot && strcmp((*slot)->key, key))
        slot = &(*slot)->next;
    if (!*slot) {
        *slot = calloc(1, sizeof **slot);
        (*slot)->key = strdup(key);
    }
    return *slot;
}

int main(void) {
    char word[32];
    while (scanf("%31s", word) == 1)
        find(word)->count++;
    for (int i = 0; i < 7; i++)
        for (struct entry *e = buckets[i], *next; e; e = next) {
            next = e->next;
            printf("%s %d\n", e->key, e->count);
            free(e->key);
            free(e);
        }
    return 0;
}
