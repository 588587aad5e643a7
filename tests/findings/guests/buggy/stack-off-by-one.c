int main(void) {
    int v[5];
    for (int i = 0; i <= 5; i++)
        v[i] = i;
    return v[0];
}
