#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char *words[] = {argv[0], "-n", "3", NULL};
    int option;
    while ((option = getopt(3, words, "n:")) != -1)
        if (option == 'n')
            printf("%d %d\n", atoi(optarg), argc);
    char value[20];
    strcpy(value, "on");
    setenv("MODE", value, 1);
    puts(getenv("MODE"));
    errno = ENOENT;
    puts(strerror(errno));
    return 0;
}
