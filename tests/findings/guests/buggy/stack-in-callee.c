static int sum(const int *v, int n) {
    int total = 0;
    for (int i = 0; i < n; i++)
        total += v[i];
    return total;
}

int main(void) {
    int v[3] = {1, 2, 3};
    return sum(v, sizeof v) == 0;
}
