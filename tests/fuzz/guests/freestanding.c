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

static struct node first = {&first, {1.5F}, 0, "ab"};

static int twice(int n) {
    int grid[n][2];
    grid[0][1] = n;
    return 2 * grid[0][1];
}

int main(void) {
    struct node second = {&first, {0}, twice, "cd"};
    volatile Level level = HIGH;
    const char *text = "text";
    first.next = &second;
    for (int i = 1; i < 3; i++)
        second.name[i] = (char)(first.next->apply(i) + text[level]);
    return second.name[1];
}

void _start(void) {
    main();
    __builtin_trap();
}
