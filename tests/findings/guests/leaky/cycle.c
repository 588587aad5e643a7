#include <stdio.h>
#include <stdlib.h>

struct ring {
    struct ring *next;
    char name[20];
};

int main(void) {
    struct ring *a = calloc(1, sizeof *a);
    a->next = calloc(1, sizeof *a);
    a->next->next = a;
    a = NULL;
    puts("done");
    return 0;
}
