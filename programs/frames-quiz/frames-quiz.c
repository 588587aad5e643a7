int pick(int first, int second, int third) {
    int low = first;
    char tag = 't';
    int high = third;
    int spare[3] = {0};
    return low + high;
}

int main(void) {
    return pick(1, 2, 3);
}
