int add(int x, int y) {
    int sum = x + y;
    return sum;
}

int main(void) {
    int total = add(3, 4);
    return total;
}
