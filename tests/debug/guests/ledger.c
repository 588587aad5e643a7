// Reads input, prints, allocates, runs long enough for many checkpoints, and then crashes.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    int amount;
    struct entry *next;
};

static char scratch[1 << 16];
static int balance;

static struct entry *record(struct entry *next, int amount) {
    struct entry *entry = malloc(sizeof *entry);
    entry->amount = amount;
    entry->next = next;
    balance += amount; // deposit
    return entry;
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    struct entry *entries = NULL;
    int amounts[3] = {0};
    for (int i = 0; i < 3 && scanf("%d", &amounts[i]) == 1; i++) {
        entries = record(entries, amounts[i]); // record
        printf("balance %d\n", balance);
        memset(scratch, 'a' + i, sizeof scratch - 1); // fill
        memfrob(scratch, sizeof scratch - 1);
    }
    qsort(amounts, 3, sizeof *amounts, by_value); // sort
    while (entries) {
        struct entry *next = entries->next;
        free(entries);
        entries = next;
    }
    return entries->amount; // crash
}
