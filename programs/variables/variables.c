int main(void) {
    int apples = 3;
    int pears = apples;
    apples = apples + 2;
    int fruit = apples + pears;
    return 0;
}
