int main(void) {
    int a[4] = {5, 6, 7, 8};
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += a[i];

    int *p = a;
    p = p + 2;
    *p = 0;
    p[1] = 9;
    return 0;
}
