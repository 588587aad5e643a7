void swap_copies(int a, int b) {
    int old = a;
    a = b;
    b = old;
}

void swap(int *a, int *b) {
    int old = *a;
    *a = *b;
    *b = old;
}

int main(void) {
    int x = 1, y = 2;
    swap_copies(x, y);
    swap(&x, &y);
    return 0;
}
