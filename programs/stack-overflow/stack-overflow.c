void descend(int depth) {
    char block[1024 * 1024];
    block[0] = 'x';
    if (depth < 8) {
        descend(depth + 1);
    }
}

int main(void) {
    descend(1);
    return 0;
}
