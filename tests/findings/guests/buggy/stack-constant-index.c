int main(void) {
    int v[5] = {0};
    v[5] = 1;
    return v[0];
}
