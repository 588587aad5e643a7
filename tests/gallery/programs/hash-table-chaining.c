// A phone book in a hash table whose buckets are linked lists.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 7

typedef struct entry {
    char *name;
    int phone;
    struct entry *next;
} entry;

entry *table[BUCKETS];

unsigned hash(const char *s) {
    unsigned h = 0;
    while (*s)
        h = h * 31 + *s++;
    return h % BUCKETS;
}

void put(const char *name, int phone) {
    unsigned index = hash(name);
    entry *e = malloc(sizeof(entry));
    e->name = malloc(strlen(name) + 1);
    strcpy(e->name, name);
    e->phone = phone;
    e->next = table[index];
    table[index] = e;
}

entry *find(const char *name) {
    entry *e = table[hash(name)];
    while (e != NULL && strcmp(e->name, name) != 0)
        e = e->next;
    return e;
}

int main(void) {
    put("Ana", 4410);
    put("Ben", 2875);
    put("Chen", 9031);
    put("Dev", 5562);
    put("Eli", 7148);
    put("Femi", 3329);
    put("Gus", 6604);
    put("Hana", 1957);
    printf("Ben: %d\n", find("Ben")->phone);
    for (int i = 0; i < BUCKETS; i++) {
        while (table[i] != NULL) {
            entry *dead = table[i];
            table[i] = dead->next;
            free(dead->name);
            free(dead);
        }
    }
    return 0;
}
