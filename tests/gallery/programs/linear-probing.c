// A hash table with open addressing, where a removed key leaves a marker.
#include <stdio.h>

#define SIZE 11

enum state { EMPTY, USED, DELETED };

struct slot {
    enum state state;
    int key;
};

void insert(struct slot table[], int key) {
    int i = key % SIZE;
    while (table[i].state == USED)
        i = (i + 1) % SIZE;
    table[i].key = key;
    table[i].state = USED;
}

int search(struct slot table[], int key) {
    int i = key % SIZE;
    for (int tries = 0; tries < SIZE && table[i].state != EMPTY; tries++) {
        if (table[i].state == USED && table[i].key == key)
            return i;
        i = (i + 1) % SIZE;
    }
    return -1;
}

int main(void) {
    struct slot table[SIZE] = {{EMPTY, 0}};
    int keys[] = {23, 45, 12, 65, 87, 30, 19, 6};
    for (int k = 0; k < 8; k++)
        insert(table, keys[k]);
    table[search(table, 45)].state = DELETED;
    printf("12 is in slot %d\n", search(table, 12));
    printf("45 is in slot %d\n", search(table, 45));
    return 0;
}
