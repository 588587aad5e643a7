#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char **words = NULL;
    size_t count = 0;
    for (; count < 300; count++) {
        words = realloc(words, (count + 1) * sizeof *words);
        words[count] = malloc(8);
        sprintf(words[count], "%zu", count);
    }
    while (count--) {
        if (words[count][0] == '9')
            puts(words[count]);
        free(words[count]);
    }
    free(words);
    return 0;
}
