struct pair {
    int key, value, extra;
};

int main(void) {
    struct pair pairs[4];
    for (int i = 0; i < 5; i++)
        pairs[i].value = i;
    return pairs[0].value;
}
