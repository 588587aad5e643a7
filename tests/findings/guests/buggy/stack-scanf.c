#include <stdio.h>

int main(void) {
    char word[4];
    if (scanf("%s", word) != 1)
        return 1;
    return 0;
}
