int square(int n) {
    int result;
    result = n * n;
    return result;
}

int main(void) {
    int a = square(3);
    int b = square(4);
    return a + b;
}
