int main(void) {
    char *word = "hello";
    word[0] = 'H';
    return 0;
}
