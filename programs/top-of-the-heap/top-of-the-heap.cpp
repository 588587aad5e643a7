#include <iostream>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

void report(const char *stage) {
    void *end = sbrk(0);
    std::cout << stage << ": " << end << std::endl;
}

void release(void **blocks, int from, int to) {
    for (int i = from; i < to; i++)
        free(blocks[i]);
}

int main(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 1000000;
    void *blocks[count];
    report("start");

    for (int i = 0; i < count; i++)
        blocks[i] = malloc(1024);
    report("all allocated");
    malloc_trim(0);
    report("trimmed");
    malloc_trim(0);
    report("trimmed again");

    release(blocks, count / 100, count / 25);
    report("some early blocks freed");
    malloc_trim(0);
    report("trimmed");
    release(blocks, count - 10, count);
    report("last ten freed");
    malloc_trim(0);
    report("trimmed");

    release(blocks, count / 25, count - 10);
    report("the rest freed");
    return 0;
}
