// Each "//>" lists what its line writes, in the snapshot's order. A line without one writes
// nothing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct node {
    int value;
    struct node *next;
};

int table[3000];

static int idle(int given) {
    int spare[200];
    return given + (int)sizeof spare;
}

int main(void) {
    int same = 1;                 //> same
    same = 1;                     //> same
    int number, pair[2] = {0, 0}; //> pair[0] pair[1]
    char word[4];
    printf("%d %f\n", same, 0.5);
    scanf("%d", &number); //> number
    int ends[2];
    pipe(ends); //> ends[0] ends[1]
    write(ends[1], "ab", 2);
    read(ends[0], word, 2);                   //> word word[0] word[1]
    memset(pair + 1, 0, number);              //> pair[1]
    table[2500] = 0;                          //> table[2500]
    memset(table + 1000, 0, 100 * number);    //> table[1000]x100
    struct node *node = malloc(sizeof *node); //> node
    node->value = 0;                          //> .value
    free(node);
    node = malloc(sizeof *node); //> node
    idle(printf("%f\n", 0.25));  //> given
    char room[printf("%f\n", 0.75) * 20];
    return (int)sizeof room * 0;
}
