// Locals that come into scope again, and names that hide others.
#include <string.h>

int count = 5, other;

static int hides(int count) {
    return count + other; // Hidden
}

int main(void) {
    int total = 0;
    for (int turn = 0; turn < 3; turn++) {
        total++; // Top
        int doubled = hides(turn) * 2;
        int chosen;
        char word[4];
        int sized[turn + 2];
        if (turn == 1) // Declared
            chosen = 1;
        else
            chosen = 2; // Else
        word[0] = 'a';
        sized[0] = 1;
        total += doubled + chosen; // Partly
        strcpy(word, "abc");
        sized[1] = word[2];
    }
    {
        int kept;
        do {
            if (total < 0)
                total += kept; // Kept
            kept = 1;
            total = total < 0 ? 0 : -5;
        } while (total);
    }
    return total;
}
