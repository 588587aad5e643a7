int main(void) {
    long v[4] = {0};
    long last = v[-1];
    return last > 0 && v[0];
}
