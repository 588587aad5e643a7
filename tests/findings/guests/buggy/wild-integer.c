int main(void) {
    int *p = (int *)0x500000000000;
    return *p;
}
