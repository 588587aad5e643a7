#include <stdlib.h>

struct sample {
    char tag;
    int x;
    char flag;
    double weight;
};

int main(void) {
    struct sample *p = malloc(sizeof *p);
    p->tag = 'a';
    p->x = 42;
    p->flag = 1;
    p->weight = 2.5;
    int x = p->x;
    free(p);
    return x;
}
