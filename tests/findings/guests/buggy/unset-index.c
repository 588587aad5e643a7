int main(void) {
    static int table[256];
    unsigned char index;
    table[index] = 1;
    return 0;
}
