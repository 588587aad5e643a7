#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int add(int a, int b) {
    return a + b;
}
static int times(int a, int b) {
    return a * b;
}
static const struct {
    char symbol;
    int (*apply)(int, int);
} operators[] = {{'+', add}, {'*', times}};

int main(void) {
    int stack[8], depth = 0;
    size_t (*measure)(const char *) = strlen;
    char program[32];
    strcpy(program, "34+5*");
    for (size_t at = 0; at < measure(program); at++) {
        if (isdigit(program[at]))
            stack[depth++] = program[at] - '0';
        for (int i = 0; i < 2; i++)
            if (operators[i].symbol == program[at]) {
                depth--;
                stack[depth - 1] = operators[i].apply(stack[depth - 1], stack[depth]);
            }
    }
    printf("%d\n", stack[0]);
    return 0;
}
