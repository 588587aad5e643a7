// Each four bytes of stdin are an action, a pointer's number, and a size or a place to overwrite.
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum { POINTERS = 32 };

static long *pointers[POINTERS];

int main(void) {
    static unsigned char script[1024];
    long length = read(0, script, sizeof script);
    for (unsigned char *next = script; next + 4 <= script + length; next += 4) {
        long **pointer = &pointers[next[1] % POINTERS];
        size_t size = (size_t)next[2] << next[3] % 12;
        long *word = *pointer ? *pointer + next[2] % 8 - 2 : NULL;
        switch (next[0] % 10) {
        case 0:
        case 1: *pointer = malloc(size); break;
        case 2:
        case 3: free(*pointer); break;
        case 4: *pointer = realloc(*pointer, size); break;
        case 5: *pointer = memalign(16 << next[3] % 8, next[2]); break;
        case 6: malloc_trim(size); break;
        case 7: word ? *word ^= 1L << next[3] % 64 : 0; break;
        case 8: word ? *word = (long)pointers[next[3] % POINTERS] - 16 : 0; break;
        default: word ? *word = next[3] * 8 + 1 : 0; break;
        }
    }
    return 0;
}
