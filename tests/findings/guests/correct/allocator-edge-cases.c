#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    size_t huge = (size_t)-1 / 2;
    void *none = malloc(0), *aligned;
    free(NULL);
    char *p = realloc(NULL, 5);
    p[4] = 1;
    if (!realloc(p, huge) && p[4] == 1 && !malloc(huge))
        puts("refused");
    if (posix_memalign(&aligned, 256, 40) == 0)
        memset(aligned, 0, 40);
    char *page = aligned_alloc(4096, 4096);
    page[4095] = 1;
    memset(p, 0, malloc_usable_size(p));
    free(page);
    free(aligned);
    free(p);
    free(none);
    return 0;
}
