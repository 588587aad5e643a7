// Splits a sentence into copies of its words, in an array that grows by realloc.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char sentence[] = "we live in a small town by the sea";
    size_t count = 0, capacity = 2;
    char **words = malloc(capacity * sizeof *words);

    for (char *token = strtok(sentence, " "); token; token = strtok(NULL, " ")) {
        if (count == capacity) {
            capacity *= 2;
            char **bigger = realloc(words, capacity * sizeof *words);
            if (bigger == NULL)
                exit(EXIT_FAILURE);
            words = bigger;
        }
        words[count] = malloc(strlen(token) + 1);
        strcpy(words[count], token);
        count++;
    }
    while (count > 0) {
        count--;
        printf("%s ", words[count]);
        free(words[count]);
    }
    printf("\n");
    free(words);
    return 0;
}
