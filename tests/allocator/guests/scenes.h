// Ways to bring the heap into a given state, and a main that runs the trials of a SCENES table.
#include "trial.h"

enum { TINY = 24, SMALL = 200, LARGE = 1100, TCACHE_CAPACITY = 7 };

typedef struct {
    const char *name;
    void (*run)(void);
} Scene;

#define SCENE(name)                                                                                \
    static void name(void);                                                                        \
    __attribute__((section("scenes"), used)) static const Scene name##_scene = {#name, name};      \
    static void name(void)

extern const Scene __start_scenes[], __stop_scenes[];

// A block that merges with nothing after it. calloc leaves the tcache as it is.
static char *guarded(size_t size) {
    char *block = calloc(1, size);
    calloc(1, TINY);
    return block;
}

static char *freed(char *block) {
    free(block);
    return block;
}

static void fill_tcache(size_t size) {
    void *blocks[TCACHE_CAPACITY];
    for (int i = 0; i < TCACHE_CAPACITY; i++)
        blocks[i] = malloc(size);
    for (int i = 0; i < TCACHE_CAPACITY; i++)
        free(blocks[i]);
}

static void empty_tcache(size_t size) {
    for (int i = 0; i < TCACHE_CAPACITY; i++)
        malloc(size);
}

static char *in_fastbin(void) {
    fill_tcache(TINY);
    return freed(guarded(TINY));
}

static void sort_bins(void) {
    malloc(20000);
}

static void set_safe_link(char *block, size_t target) {
    FD(block) = (size_t)block >> 12 ^ target;
}

static void do_nothing(void) {}

static const Scene *scene;

static void run_scene(void) {
    if (getenv("main_arena") && !strstr(scene->name, "at_first")) {
        mallinfo2();
        fix_key();
    }
    scene->run();
}

int main(int count, char **words) {
    for (scene = __start_scenes; scene < __stop_scenes; scene++)
        if (count > 1 ? !strcmp(words[1], scene->name) : 1)
            run_trial(scene->name, run_scene, strstr(scene->name, "endless") ? 200 : 0);
}
