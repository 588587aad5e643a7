// Brings about every kind of decision, and then ends as its argument says: "abort" or "fault".
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *guarded(size_t size) {
    void *block = calloc(1, size);
    calloc(1, 40);
    return block;
}

static void tour_small_bins(void) {
    void *blocks[40];
    free(malloc(16));
    malloc(24);
    free(guarded(1200));
    malloc(1180);
    for (int i = 0; i < 40; i++)
        blocks[i] = calloc(1, 24), malloc(40);
    for (int i = 0; i < 40; i++)
        free(blocks[i]);
    malloc(2000);
    for (int i = 0; i < 9; i++)
        malloc(24);
}

static void tour_large_bins(void) {
    void *first = malloc(3000);
    void *second = guarded(3000);
    free(first);
    free(second);
    malloc(5900);
}

static void tour_realloc(void) {
    char *block = realloc(NULL, 4000);
    block = realloc(block, 5000);
    block = realloc(block, 100);
    malloc(6000);
    realloc(realloc(block, 7000), 0);
    free(realloc(malloc(200000), 400000));
    memalign(256, 1000);
}

static void tour_kernel(void) {
    mallopt(M_MMAP_MAX, 0);
    free(malloc(500000));
    void *big = malloc(20000);
    malloc(20000);
    free(big);
    malloc_trim(0);
    malloc(-1);
    malloc(1UL << 60);
    mmap(sbrk(0), 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    malloc(500000);
}

static void *work(void *unused) {
    free(unused);
    return strdup("text");
}

int main(int count, char **words) {
    tour_small_bins();
    tour_large_bins();
    tour_realloc();
    tour_kernel();
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    char *block = strcmp(words[1], "fault") ? malloc(500) : (char *)0x1000;
    free(block);
    free(block);
}
