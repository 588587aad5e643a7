#include <string.h>

char title[6];

int main(void) {
    const char *text = "chapter";
    strcpy(title, text);
    return 0;
}
