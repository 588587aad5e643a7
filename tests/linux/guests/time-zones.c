#include "show.h"
#include <time.h>

int main(void) {
    const char *zones[] = {"Europe/Berlin", "US/Pacific", ":Asia/Kolkata", "EST5EDT", "CET-1CEST"};
    for (int i = 0; i < 5; i++) {
        setenv("TZ", zones[i], 1);
        char text[64];
        strftime(text, sizeof text, "%F %T %Z %z", localtime(&(time_t){1720000000}));
        puts(text);
        SHOW(mktime(&(struct tm){.tm_year = 100, .tm_mday = 1, .tm_isdst = -1}));
    }
}
