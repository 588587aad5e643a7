// Mapped files: their ends, and several views of one.
#include "show.h"
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/shm.h>

enum { PAGE = 4096, READ_WRITE = PROT_READ | PROT_WRITE };

static sigjmp_buf escape;
static volatile char *touched;

static void report(int signal, siginfo_t *info, void *context) {
    printf("signal %d, code %d, %d\n", signal, info->si_code, info->si_addr == touched);
    siglongjmp(escape, 1);
}

static void touch(char *address) {
    touched = address;
    if (!sigsetjmp(escape, 1))
        printf("%d\n", *touched);
}

static void past_the_end(int flags) {
    int file = open("short", O_RDWR | O_CREAT | O_TRUNC, 0600);
    char *view = mmap(NULL, 3 * PAGE, READ_WRITE, flags, file, 0);
    touch(view);
    write(file, "a", 1);
    touch(view);
    touch(view + PAGE - 1);
    touch(view + PAGE);
    SHOW(read(open("/dev/zero", O_RDONLY), view + PAGE, 1));
    if (fork() == 0)
        _exit(pwrite(file, "b", 1, PAGE));
    wait(NULL);
    touch(view + PAGE);
    view[0] = view[PAGE] = 'c';
    ftruncate(file, 1);
    touch(view + PAGE);
    ftruncate(file, 2 * PAGE);
    touch(view);
    touch(view + PAGE);
    unlink("short");
    close(file);
    mprotect(view, 3 * PAGE, PROT_READ);
    touch(view + 2 * PAGE);
}

static void forgets_ftruncate(void) {
    strcpy(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, memfd_create("", 0), 0), "lost");
}

static void ring(void) {
    int file = memfd_create("", 0), ends[2];
    ftruncate(file, PAGE);
    char *view = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mmap(view, PAGE, READ_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    mmap(view + PAGE, PAGE, READ_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    const char *reader = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0);
    strcpy(view + PAGE - 5, "round the corner");
    puts(reader);
    for (volatile int i = 0; i < 3000; i++)
        ++*(volatile short *)(view + 100 + i % 2 * PAGE);
    SHOW(*(short *)(reader + 100));
    pipe(ends);
    write(ends[1], "piped", 6);
    read(ends[0], view + PAGE, 6);
    puts(view);
    strcpy(mremap(view, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, view + 2 * PAGE), "moved");
    puts(reader);
}

static void attached_again_by_child(void) {
    int segment = shmget(IPC_PRIVATE, 100, IPC_CREAT | 0600);
    char *first = shmat(segment, NULL, 0);
    if (fork() == 0)
        _exit(!strcpy(shmat(segment, NULL, 0), "from the child"));
    wait(NULL);
    puts(first);
    shmctl(segment, IPC_RMID, NULL);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    IN_CHILD(forgets_ftruncate);
    IN_CHILD(ring);
    IN_CHILD(attached_again_by_child);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = report, .sa_flags = SA_SIGINFO}, NULL);
    past_the_end(MAP_SHARED);
    past_the_end(MAP_PRIVATE);
}
