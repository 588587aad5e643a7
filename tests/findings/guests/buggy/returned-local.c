static int *make(void) {
    int value = 7;
    int *p = &value;
    return p;
}

int main(void) {
    int *p = make();
    return *p;
}
