static int fill(int depth) {
    char big[3 << 19];
    big[0] = 1;
    return depth ? fill(depth - 1) + big[0] : 0;
}

int main(void) {
    return fill(40);
}
