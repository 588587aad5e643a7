int main(void) {
    int x = 1;
    int y = 2;
    int *p = &x;
    *p = 10;
    int *q = p;
    p = &y;
    *q = 20;
    return 0;
}
