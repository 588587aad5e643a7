#include <string.h>

int main(void) {
    char *line = "a,b";
    return strtok(line, ",") == NULL;
}
