#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    int *p = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (p[2047] == 0)
        p[2047] = 4;
    printf("%d\n", p[2047]);
    munmap(p, 8192);
    char *more = sbrk(64);
    if (more[63] == 0)
        puts("fresh");
    return 0;
}
