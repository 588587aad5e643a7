// sequences FIRST-SEED TRIALS CALLS [sound|damaged|unlimited]
// Seeded random calls of the whole malloc family. Each trial draws its own mix of sizes, options,
// threads and shortages. "damaged" also overwrites headers and links; "unlimited" has no shortages.
#include "trial.h"

enum { MOST_SLOTS = 2048, CALLS_BETWEEN_DIGESTS = 1000, MOST_NESTED_THREADS = 5 };

static uint64_t state;
static long calls_left;
static int is_damaged, is_unlimited, has_threads, has_options, moves_break, nesting;
static unsigned slot_count, size_classes, free_bias;
static char *slots[MOST_SLOTS];
static char *freed[16];
static size_t favourites[6];

static uint64_t below(uint64_t bound) {
    state += 0x9e3779b97f4a7c15;
    uint64_t bits = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (bits ^ bits >> 31) % bound;
}

static int one_in(uint64_t odds) {
    return !below(odds);
}

static size_t any_size(void) {
    static const size_t bounds[] = {64, 170, 1100, 1600, 5000, 40000, 200000, 900000};
    unsigned class = below(COUNT_OF(bounds));
    while (!(size_classes >> class & 1))
        class = below(COUNT_OF(bounds));
    return below(bounds[class]);
}

static size_t pick_size(void) {
    static const size_t absurd[] = {-1, -4096, INT64_MAX, INT64_MAX - 40, 1UL << 63, 1UL << 50};
    if (one_in(400))
        return absurd[below(COUNT_OF(absurd))];
    return one_in(2) ? favourites[below(COUNT_OF(favourites))] : any_size();
}

static size_t pick_alignment(void) {
    static const size_t odd[] = {0, 3, 24, 48, 1000, 1UL << 62, 1UL << 63, -1};
    return one_in(10) ? odd[below(COUNT_OF(odd))] : 1UL << below(14);
}

static void *allocate(size_t size) {
    void *block = NULL;
    switch (below(24)) {
    case 0: return memalign(pick_alignment(), size);
    case 1: return aligned_alloc(pick_alignment(), size);
    case 2: mix(posix_memalign(&block, pick_alignment(), size)); return block;
    case 3: return one_in(4) ? valloc(size) : one_in(3) ? pvalloc(size) : realloc(block, size);
    case 4: return calloc(1 + below(3), size);
    case 5:
    case 6: return calloc(size, 1);
    default: return malloc(size);
    }
}

static void use(char *block, size_t size) {
    fix_key();
    if (!noted(block))
        return;
    mix(HEAD(block));
    mix_words(block, size < 64 ? size / 8 : 8);
    size_t marked = size < 200 ? size : 200;
    memset(block, 1 + below(255), marked);
    memset(block + size - marked, 1 + below(255), marked);
}

static void set_option(void) {
    static const int options[] = {M_MXFAST,         M_TRIM_THRESHOLD, M_TOP_PAD,
                                  M_MMAP_THRESHOLD, M_MMAP_MAX,       M_CHECK_ACTION,
                                  M_ARENA_MAX,      M_ARENA_TEST,     M_PERTURB};
    static const int values[] = {0, 0, 1, 2, 8, 64, 160, 161, 4096, 20000, 300000, -1};
    int option = options[below(COUNT_OF(options))];
    mix(mallopt(option, values[below(COUNT_OF(values) - (option == M_TOP_PAD))]));
}

static void other_call(char *block) {
    struct mallinfo2 info;
    if (has_options && one_in(3))
        set_option();
    else if (one_in(6))
        mix(malloc_trim(one_in(2) ? 0 : below(200000)));
    else if (one_in(6))
        info = mallinfo2(), mix_words(&info, sizeof info / 8);
    else if (one_in(6))
        free(one_in(2) ? NULL : realloc(NULL, -1));
    else
        mix(malloc_usable_size(block));
    fix_key();
}

// A free of a block that is freed already, or one changed word near a block's start.
static void damage(void) {
    char *block = one_in(3) ? slots[below(slot_count)] : freed[below(COUNT_OF(freed))];
    char *other = one_in(2) ? slots[below(slot_count)] : freed[below(COUNT_OF(freed))];
    if (block < first_break || block + 32 > (char *)sbrk(0))
        return;
    size_t *word = (size_t *)block - 2 + below(6);
    switch (below(9)) {
    case 0: free(block); break;
    case 1: *word = 0; break;
    case 2: *word ^= 1UL << below(one_in(2) ? 4 : 14); break;
    case 3: *word += 16 * below(9) - 64; break;
    case 4: *word = CHUNK(other); break;
    case 5: *word = (size_t)word >> 12 ^ (one_in(2) ? CHUNK(other) : (size_t)other); break;
    case 6: *word = below(-1); break;
    default: *word = below(3000); break;
    }
}

static void make_call(void) {
    char **slot = &slots[below(slot_count)];
    size_t size = pick_size();
    if (one_in(25)) {
        other_call(*slot);
    } else if (!*slot) {
        use(*slot = allocate(size), size);
    } else if (one_in(5)) {
        size = one_in(30) ? 0 : size;
        char *moved = realloc(*slot, size);
        use(moved, size);
        *slot = moved || !size ? moved : *slot;
    } else {
        free(freed[below(COUNT_OF(freed))] = *slot);
        *slot = noted(NULL);
    }
}

// Frees many blocks in a row, which fills the bins and lets the heap shrink.
static void free_many(void) {
    for (unsigned i = below(slot_count), stride = 1 + below(3); i < slot_count; i += stride)
        if (slots[i] && calls_left > 0) {
            free(freed[below(COUNT_OF(freed))] = slots[i]);
            slots[i] = NULL;
            calls_left--;
        }
}

static void make_calls(void) {
    nesting++;
    for (long turn = 0; calls_left > 0 && (nesting == 1 || !one_in(150)); turn++) {
        errno = 0;
        make_call();
        calls_left--;
        if (one_in(free_bias))
            free_many();
        if (is_damaged && turn > 20 && one_in(12))
            damage();
        if (moves_break && one_in(200))
            sbrk(1 + below(9000));
        if (has_threads && nesting <= MOST_NESTED_THREADS && one_in(200))
            in_thread(make_calls);
        if (turn % CALLS_BETWEEN_DIGESTS == CALLS_BETWEEN_DIGESTS - 1)
            mix_heap();
    }
    nesting--;
}

static void trial(void) {
    slot_count = is_damaged ? 8 + below(40) : 8 << below(9);
    size_classes = 1 + below(is_damaged || slot_count > 128 || !one_in(3) ? 31 : 255);
    free_bias = slot_count * (1 + below(8));
    for (size_t i = 0; i < COUNT_OF(favourites); i++)
        favourites[i] = any_size();
    has_options = one_in(3);
    has_threads = !is_damaged && one_in(4);
    moves_break = !is_damaged && one_in(5);
    if (!is_damaged && one_in(6))
        block_break(below(600 * KIB));
    if (!is_damaged && !is_unlimited && one_in(6))
        limit(RLIMIT_DATA, MIB + below(3 * MIB));
    signal(SIGABRT, finish_trial);
    make_calls();
}

int main(int count, char **words) {
    is_damaged = count > 4 && !strcmp(words[4], "damaged");
    is_unlimited = count > 4 && !strcmp(words[4], "unlimited");
    for (long seed = atol(words[1]); seed < atol(words[1]) + atol(words[2]); seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %ld", seed);
        state = seed * 0x2545f4914f6cdd1d;
        calls_left = atol(words[3]);
        run_trial(name, trial, is_damaged ? 300 : 0);
    }
}
