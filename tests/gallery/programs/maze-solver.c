// Finds a way through a maze by backtracking.
#include <stdio.h>

#define ROWS 6
#define COLS 8

// clang-format off
char maze[ROWS][COLS + 1] = {
    "########",
    "#  #   #",
    "# ## # #",
    "#    # #",
    "## # #E#",
    "########",
};
// clang-format on

int solve(int row, int col) {
    if (maze[row][col] == 'E')
        return 1;
    if (maze[row][col] != ' ')
        return 0;
    maze[row][col] = '*';
    if (solve(row, col + 1) || solve(row + 1, col) || solve(row - 1, col) || solve(row, col - 1))
        return 1;
    maze[row][col] = '.'; /* a dead end */
    return 0;
}

int main(void) {
    if (!solve(1, 1))
        puts("No way out");
    for (int r = 0; r < ROWS; r++)
        puts(maze[r]);
    return 0;
}
