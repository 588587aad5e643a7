void mixed(void) {
    int a = 1;
    int b = 2;
    char c = 'c';
    char d = 'd';
}

int main(void) {
    mixed();
    return 0;
}
