// Each four bytes of stdin are an action, a pointer's number, and a size or a place to overwrite.
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { POINTERS = 32 };

static long *pointers[POINTERS];

// Several at once, since the other bins are reached only past a full tcache.
static void repeat(long **first, size_t size, int frees) {
    for (long **pointer = first; pointer < first + 9 && pointer < pointers + POINTERS; pointer++)
        frees ? free(*pointer) : (void)(*pointer = malloc(size));
}

static void *perform(void *unused) {
    static unsigned char script[1024];
    long length = read(0, script, sizeof script);
    for (unsigned char *next = script; next + 4 <= script + length; next += 4) {
        long **pointer = &pointers[next[1] % POINTERS];
        size_t size = (size_t)next[2] << next[3] % 12;
        long *word = *pointer ? *pointer + next[2] % 8 - 2 : NULL;
        switch (next[0] % 13) {
        case 0:
        case 1: *pointer = malloc(size); break;
        case 2:
        case 3: free(*pointer); break;
        case 4: *pointer = realloc(*pointer, size); break;
        case 5: *pointer = memalign(16 << next[3] % 8, next[2]); break;
        case 6: malloc_trim(size); break;
        case 7: word ? *word ^= 1L << next[3] % 64 : 0; break;
        case 8: word ? *word = (long)pointers[next[3] % POINTERS] - 16 : 0; break;
        case 9: repeat(pointer, size, 0); break;
        case 10: repeat(pointer, size, 1); break;
        case 11: *pointer = calloc(1, size); break;
        default: word ? *word = next[3] * 8 + 1 : 0; break;
        }
    }
    return unused;
}

// The first byte chooses between the main arena and a thread's.
int main(void) {
    unsigned char choice = 0;
    pthread_t thread;
    if (read(0, &choice, 1) != 1 || choice % 4)
        return perform(NULL) != NULL;
    pthread_create(&thread, NULL, perform, NULL);
    return pthread_join(thread, NULL);
}
