int scores[10];

int main(void) {
    for (int i = 1; i <= 10; i++)
        scores[i] = i;
    return 0;
}
