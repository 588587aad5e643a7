#include <stdio.h>
#include <string.h>

int main(void) {
    char line[10];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0])
            printf("[%s]\n", line);
    }
    return 0;
}
