static void push(int value) {
    static int stack[4];
    static int depth;
    stack[depth++] = value;
}

int main(void) {
    for (int i = 0; i < 5; i++)
        push(i);
    return 0;
}
