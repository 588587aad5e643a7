#include <stdio.h>
#include <stdlib.h>

int global = 1;

int main(void) {
    int local = 2;
    char *literal = "text";
    int *block = malloc(sizeof *block);
    printf("code    %p\n", (void *)main);
    printf("literal %p\n", (void *)literal);
    printf("global  %p\n", (void *)&global);
    printf("heap    %p\n", (void *)block);
    printf("libc    %p\n", (void *)stdout);
    printf("stack   %p\n", (void *)&local);
    free(block);
    return 0;
}
