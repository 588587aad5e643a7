// Runs away in the manner that its argument names.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define WAY(name) if (strcmp(argv[1], name) == 0)
#define FOREVER(name) WAY(name) for (;;)

static char block[1 << 20];

static void *rest(void *unused) {
    pause();
    return unused;
}

static int descend(int depth) {
    return descend(depth + 1) + 1;
}

static void refusals(char *path) {
    printf("%s\n", malloc(17L << 30) ? "granted" : strerror(errno));
    int last = 0;
    for (int next; (next = dup(0)) >= 0;)
        last = next;
    printf("%d %s\n", last, strerror(errno));
    char *words[24] = {0};
    memset(block, 'x', 100000);
    for (int i = 0; i < 23; i++)
        words[i] = block;
    execv(path, words);
    printf("%s\n", strerror(errno));
}

int main(int argc, char **argv) {
    pthread_t thread;
    int file = creat("file", 0600), sink = open("/dev/null", O_WRONLY);
    FOREVER("output") write(1, block, sizeof block);
    FOREVER("big blocks") * (char *)malloc(1 << 20) = 1;
    FOREVER("small blocks") malloc(16);
    FOREVER("reads") read(open("/dev/zero", O_RDONLY), malloc(1 << 26), 1 << 26);
    FOREVER("forks") fork();
    WAY("forks in a child") while (!fork()) continue;
    FOREVER("threads") pthread_create(&thread, NULL, rest, NULL);
    FOREVER("file") write(file, block, sizeof block);
    FOREVER("folders") mkdir("d", 0700), chdir("d");
    FOREVER("copies") write(sink, block, sizeof block);
    FOREVER("churn") free(malloc(16));
    WAY("recursion") descend(0);
    WAY("refusals") refusals(argv[0]);
    WAY("300 MiB of output") for (int i = 0; i < 300; i++) write(1, block, sizeof block);
    WAY("untouched blocks") for (int i = 0; i < 2000; i++) calloc(1, 8L << 30);
    WAY("scan") {
        long size = 8L << 30;
        char *start = calloc(1, size);
        __asm__ volatile("repne scasb" : "+D"(start), "+c"(size) : "a"(1));
    }
    WAY("fill") {
        long size = 64 << 20;
        char *start = malloc(size), *next = start;
        __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(7) : "memory");
        return start[0] + next[-1] + (next - start == 64 << 20);
    }
    return 0;
}
