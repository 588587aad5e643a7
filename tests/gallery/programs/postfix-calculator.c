// Evaluates a postfix expression with a stack in an array.
#include <ctype.h>
#include <stdio.h>

#define MAX 100

int stack[MAX];
int top = -1;

void push(int x) {
    stack[++top] = x;
}

int pop(void) {
    return stack[top--];
}

int main(void) {
    const char *expression = "934*+82/-5*";
    for (const char *c = expression; *c != '\0'; c++) {
        if (isdigit((unsigned char)*c)) {
            push(*c - '0');
            continue;
        }
        int right = pop();
        int left = pop();
        switch (*c) {
        case '+': push(left + right); break;
        case '-': push(left - right); break;
        case '*': push(left * right); break;
        case '/': push(left / right); break;
        }
    }
    printf("%s = %d\n", expression, pop());
    return 0;
}
