static char storage[8];
static char *cursor = storage;

int main(void) {
    for (int i = 0; i < 9; i++)
        *cursor++ = 'x';
    return 0;
}
