#include <stdarg.h>
#include <stdio.h>

static double mean(int count, ...) {
    va_list list;
    double sum = 0;
    va_start(list, count);
    for (int i = 0; i < count; i++)
        sum += va_arg(list, double);
    va_end(list);
    return sum / count;
}

static void say(const char *format, ...) {
    char line[50];
    va_list list;
    va_start(list, format);
    vsnprintf(line, sizeof line, format, list);
    va_end(list);
    puts(line);
}

int main(void) {
    say("%s %g %d %d %d %d %d %d", "mean", mean(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.), 1, 2,
        3, 4, 5, 6);
    return 0;
}
