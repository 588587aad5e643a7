#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;

static void dive(int depth, int *count) {
    int mine[3] = {depth};
    ++*count;
    if (!depth)
        longjmp(escape, 1);
    dive(mine[0] - 1, count);
}

int main(void) {
    static int count;
    char note[8] = "back";
    for (volatile int i = 0; i < 3; i++)
        if (!setjmp(escape))
            dive(4, &count);
    printf("%s %d\n", note, count);
    return 0;
}
