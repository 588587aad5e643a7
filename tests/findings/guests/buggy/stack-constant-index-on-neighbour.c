int main(void) {
    int before = 1;
    int v[3] = {0};
    v[3] = 9;
    return before;
}
