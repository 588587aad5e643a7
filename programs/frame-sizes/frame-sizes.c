void two(void) {
    int a = 1, b = 2;
}

void four(void) {
    int a = 1, b = 2, c = 3, d = 4;
}

void five(void) {
    int a = 1, b = 2, c = 3, d = 4, e = 5;
}

void eight(void) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
}

void nine(void) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9;
}

void twelve(void) {
    int dozen[12] = {1};
}

int main(void) {
    two();
    four();
    five();
    eight();
    nine();
    twelve();
    return 0;
}
