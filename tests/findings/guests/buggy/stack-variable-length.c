static int fill(int n) {
    int v[n];
    for (int i = 0; i <= n; i++)
        v[i] = i;
    return v[0];
}

int main(void) {
    return fill(6);
}
