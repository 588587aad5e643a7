// The towers of Hanoi, with the disks kept on three pegs.
#include <stdio.h>

#define DISKS 4

struct peg {
    char name;
    int height;
    int disks[DISKS];
};

int moves = 0;

void move_disk(struct peg *from, struct peg *to) {
    int disk = from->disks[--from->height];
    from->disks[from->height] = 0;
    to->disks[to->height++] = disk;
    printf("%2d: disk %d from %c to %c\n", ++moves, disk, from->name, to->name);
}

void hanoi(int n, struct peg *from, struct peg *to, struct peg *spare) {
    if (n == 0)
        return;
    hanoi(n - 1, from, spare, to);
    move_disk(from, to);
    hanoi(n - 1, spare, to, from);
}

int main(void) {
    struct peg a = {'A', DISKS, {4, 3, 2, 1}};
    struct peg b = {'B', 0, {0}};
    struct peg c = {'C', 0, {0}};
    hanoi(DISKS, &a, &c, &b);
    return 0;
}
