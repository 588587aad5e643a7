#include <stdio.h>
#include <time.h>

int main(void) {
    time_t moment = 86400 * 365;
    struct tm parts;
    struct timespec now;
    char text[40];
    gmtime_r(&moment, &parts);
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_nsec >= 0 && parts.tm_year == 71 && strftime(text, sizeof text, "%F %T", &parts))
        puts(text);
    return 0;
}
