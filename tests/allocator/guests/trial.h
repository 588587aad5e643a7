// What the allocator's test programs share. Each trial runs in a child, on a heap that is still
// untouched, and prints a digest of all that the allocator keeps. Nothing here calls malloc.
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define SAY(...)                                                                                   \
    do {                                                                                           \
        char line[200];                                                                            \
        write(STDERR_FILENO, line, snprintf(line, sizeof line, __VA_ARGS__));                      \
    } while (0)

// The words of a chunk, from the pointer that malloc returned.
#define PREVIOUS_SIZE(block) (((size_t *)(block))[-2])
#define HEAD(block) (((size_t *)(block))[-1])
#define FD(block) (((size_t *)(block))[0])
#define BK(block) (((size_t *)(block))[1])
#define FD_NEXTSIZE(block) (((size_t *)(block))[2])
#define BK_NEXTSIZE(block) (((size_t *)(block))[3])
#define CHUNK(block) ((size_t)(block)-16)
#define NEXT(block) ((char *)(block) + (HEAD(block) & ~(size_t)7))

enum { ARENA_WORDS = 275, ARENA_TOP = 12, ARENA_NEXT = 270, SPAN = 64 << 20 };

static uint64_t digest;
static char *first_break;

// The offsets of libc's private variables come in the environment.
static size_t *libc_variable(const char *name) {
    return (size_t *)((char *)stdout - atol(getenv("_IO_2_1_stdout_")) + atol(getenv(name)));
}

static void mix(uint64_t value) {
    digest = (digest ^ value) * 0x9e3779b97f4a7c15;
    digest ^= digest >> 29;
}

static void *noted(void *block) {
    mix((uint64_t)block);
    mix(errno);
    return block;
}

static void mix_words(const void *start, size_t count) {
    for (size_t i = 0; i < count; i++)
        mix(((const size_t *)start)[i]);
}

static void mix_heap(void) {
    static const char *const words[] = {"global_max_fast", "narenas",       "narenas_limit.2",
                                        "free_list",       "next_to_use.5", "aligned_heap_area",
                                        "__curbrk"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        mix(*libc_variable(words[i]));
    mix_words(libc_variable("mp_"), 17);
    size_t *main_arena = libc_variable("main_arena");
    mix(main_arena[0] >> 32); // Less its lock, which only glibc holds when it aborts.
    mix_words(main_arena + 1, ARENA_WORDS - 1);
    char *end = (char *)syscall(12, 0);
    mix((uint64_t)end);
    mix_words(first_break, (end - first_break) / 8);
    for (size_t *arena = (size_t *)main_arena[ARENA_NEXT]; arena != main_arena;
         arena = (size_t *)arena[ARENA_NEXT])
        for (size_t *subheap = (size_t *)(arena[ARENA_TOP] & -(size_t)SPAN); subheap;
             subheap = (size_t *)subheap[1])
            mix_words(subheap, subheap[2] / 8);
}

// The tcache's key is random, so it is replaced as soon as it has been chosen.
static void fix_key(void) {
    static size_t *key;
    key = key ? key : libc_variable("tcache_key");
    *key = *key ? 0x1122334455667788 : 0;
}

static void finish_trial(int signal) {
    if (getenv("main_arena")) {
        mix_heap();
        SAY("digest %016lx\n", digest);
    }
    _exit(signal ? 128 + signal : 0);
}

static void run_trial(const char *name, void (*trial)(void), int milliseconds) {
    SAY("== %s\n", name);
    if (!fork()) {
        first_break = (char *)syscall(12, 0);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
        setitimer(ITIMER_VIRTUAL, &timer, NULL);
        trial();
        finish_trial(0);
    }
    int status;
    wait(&status);
    SAY("status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

static void in_thread(void (*body)(void)) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 * KIB);
    if (!pthread_create(&thread, &attributes, (void *(*)(void *))body, NULL))
        pthread_join(thread, NULL);
}

static void limit(int resource, size_t bytes) {
    setrlimit(resource, &(struct rlimit){bytes, RLIM_INFINITY});
}

static void *map_page_at(size_t address) {
    return mmap((void *)address, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
                -1, 0);
}

// Leaves the break `room` bytes in which to grow.
static void *block_break(size_t room) {
    return map_page_at(((size_t)syscall(12, 0) + room + 4095) & -4096);
}
