#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < 3000; i++)
        fprintf(stream, "%d,", i);
    fclose(stream);
    if (text[size - 1] == ',')
        printf("%zu\n", strlen(text));
    free(text);
    return 0;
}
