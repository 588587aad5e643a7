#include <stdio.h>
#include <string.h>

int main(void) {
    for (int offset = 0; offset < 40; offset++) {
        char one[128], two[128];
        char *a = one + offset;
        const char *word = "Mixed case" + offset % 9;
        strcpy(a, word);
        stpcpy(two, a);
        strcat(two, word);
        strncat(two, a, 3);
        if (strcasecmp(a, two) < 0 && strncmp(a, two, 100) < 0 && strlen(two) > 3 &&
            strpbrk(two, "se") && strrchr(two, 'e') > two)
            printf("%s %d\n", two, (int)(strchr(a, 'e') - a));
    }
    return 0;
}
