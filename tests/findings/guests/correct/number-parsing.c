#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char text[64], *end;
    strcpy(text, "12 0x1f -3.25e1 rest");
    long a = strtol(text, &end, 10);
    long b = strtol(end, &end, 0);
    double c = strtod(end, &end);
    if (*end == ' ' && a + b + c > 0)
        printf("%g%s %d\n", a + b + c, end, atoi(text));
    return 0;
}
