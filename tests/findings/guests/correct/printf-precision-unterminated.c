#include <stdio.h>

int main(void) {
    char tag[4] = {'R', 'I', 'F', 'F'};
    printf("%.4s %.*s\n", tag, 2, tag);
    fwrite(tag, 1, sizeof tag, stdout);
    return 0;
}
