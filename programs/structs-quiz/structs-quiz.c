#include <stdlib.h>

struct entry {
    char used;
    long key;
    short count;
    char *name;
};

int main(void) {
    struct entry *e = malloc(sizeof *e);
    e->name = malloc(9);
    char *name = e->name;
    free(e);
    char *text = malloc(40);
    free(name);
    free(text);
    return 0;
}
