#include "show.h"
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { PAGE = 4096, READ_WRITE = PROT_READ | PROT_WRITE, FRESH = MAP_PRIVATE | MAP_ANONYMOUS };

static void mappings(void) {
    char *start = mmap(NULL, 8 * PAGE, READ_WRITE, FRESH, -1, 0);
    memset(start, 7, 8 * PAGE);
    SHOW(munmap(start + 2 * PAGE, 2 * PAGE));
    SHOW(munmap(start + 1, PAGE));
    SHOW(mprotect(start, 8 * PAGE, READ_WRITE));
    SHOW(mmap(start, PAGE, READ_WRITE, FRESH | MAP_FIXED_NOREPLACE, -1, 0));
    SHOW(mmap(NULL, 0, READ_WRITE, FRESH, -1, 0));
    SHOW(mremap(start, 2 * PAGE, 4 * PAGE, 0) == start);
    SHOW(start[2 * PAGE - 1] * 10 + start[2 * PAGE]);
    SHOW(mremap(start, 4 * PAGE, 6 * PAGE, 0));
    char *moved = mremap(start, 4 * PAGE, 600 * PAGE, MREMAP_MAYMOVE);
    SHOW(moved[5] * 10 + moved[599 * PAGE]);
    SHOW(madvise(moved, PAGE, MADV_DONTNEED) + moved[5] * 10 + moved[PAGE]);
    SHOW(start[0]);
}

static void the_break(void) {
    char *start = sbrk(0);
    printf("%p\n", start);
    SHOW((char *)sbrk(3 * PAGE) - start);
    start[2 * PAGE] = 1;
    sbrk(-3 * PAGE);
    sbrk(3 * PAGE);
    SHOW(start[2 * PAGE]);
    SHOW(malloc(-1 / (size_t)2) == NULL);
    setrlimit(RLIMIT_AS, &(struct rlimit){64 << 20, 64 << 20});
    SHOW(malloc(100 << 20) == NULL);
}

static void mapped_file(void) {
    char text[8] = "";
    int file = open("mapped", O_RDWR | O_CREAT, 0600);
    write(file, "abcdef", 6);
    char *private = mmap(NULL, 6, READ_WRITE, MAP_PRIVATE, file, 0);
    char *shared = mmap(NULL, 6, READ_WRITE, MAP_SHARED, file, 0);
    private[0] = 'P';
    shared[1] = 'S';
    pwrite(file, "W", 1, 2);
    shared[3] = 'T';
    pread(file, text, 7, 0);
    printf("%s %s %s\n", private, shared, text);
    SHOW(mmap(NULL, 6, READ_WRITE, MAP_SHARED, open("mapped", O_RDONLY), 0));
}

static void shared_counter(void) {
    struct {
        sem_t lock;
        int count;
    } *shared = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(&shared->lock, 1, 1);
    pid_t child = fork();
    for (int i = 0; i < 5000; i++) {
        sem_wait(&shared->lock);
        shared->count++;
        sem_post(&shared->lock);
    }
    if (child == 0)
        _exit(0);
    wait(NULL);
    SHOW(shared->count);
}

static void read_into_new_stack(void) {
    char large[4 << 20];
    SHOW(read(open("/dev/zero", O_RDONLY), large, 100));
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    IN_CHILD(mappings);
    IN_CHILD(the_break);
    IN_CHILD(mapped_file);
    IN_CHILD(shared_counter);
    IN_CHILD(read_into_new_stack);
}
