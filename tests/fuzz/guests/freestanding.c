// A seed: many kinds of debug information in a program small enough to mutate, with no libc.
typedef enum { LOW, HIGH } Level;

struct node {
    struct node *next;
    union {
        float real;
        unsigned bits : 5;
    };
    int (*apply)(int);
    char name[4];
};

static int twice(int n);
static struct node first = {&first, {1.5F}, twice, "ab"};

static int twice(int n) {
    int grid[n][2];
    grid[0][1] = n;
    return 2 * grid[0][1];
}

struct pair {
    long count;
    double weight;
};

// When optimised, these values are in pieces, computed, or known only at the entry.
__attribute__((noipa)) static struct pair scale(struct pair pair, int factor, long double unused) {
    long shifted = (pair.count << 3) - factor / 3;
    _Bool is_odd = factor & 1;
    const float half = 0.5F;
    pair.weight *= first.apply ? first.apply(factor) : half;
    return (struct pair){shifted + is_odd, pair.weight};
}

int main(void) {
    struct pair pair = scale((struct pair){2, 1.5}, 7, 1);
    struct node second = {&first, {0}, twice, "cd"};
    volatile Level level = HIGH;
    const char *text = "text";
    first.next = &second;
    for (int i = 1; i < 3; i++)
        second.name[i] = (char)(first.next->apply(i) + text[level]);
    return second.name[1] + (int)pair.count;
}

void _start(void) {
    main();
    __builtin_trap();
}
