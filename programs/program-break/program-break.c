#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNT 8

void report(const char *stage) {
    printf("%-14s %p\n", stage, sbrk(0));
}

int main(void) {
    char *blocks[COUNT];
    puts("stage          break");
    report("start");

    for (int i = 0; i < COUNT; i++)
        blocks[i] = malloc(100000);
    report("allocated");

    for (int i = 0; i < COUNT - 1; i++)
        free(blocks[i]);
    report("all but one");

    free(blocks[COUNT - 1]);
    report("all freed");

    malloc_trim(0);
    report("trimmed");
    return 0;
}
