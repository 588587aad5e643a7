#include <stdio.h>
#include <string.h>

int main(void) {
    int n;
    double x;
    char word[16], c;
    if (sscanf("12 3.5 word z", "%d %lf %15s %c", &n, &x, word, &c) == 4 && n > 1 && x > 1 &&
        c == 'z')
        puts(word);
    while (scanf("%15s", word) == 1)
        printf("%zu\n", strlen(word));
    return 0;
}
