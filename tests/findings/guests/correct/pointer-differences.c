#include <stdio.h>
#include <string.h>

int main(void) {
    char source[] = "key=value", target[16];
    char *equals = strchr(source, '=');
    strcpy(target, source);
    target[equals - source] = '\0';
    char *value = target + (equals - source) + 1;
    int widths[10] = {0};
    widths[equals - source] = 1;
    printf("%s %s %d\n", target, value, widths[3]);
    return 0;
}
