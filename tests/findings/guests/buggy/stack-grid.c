int main(void) {
    int grid[3][5];
    for (int r = 0; r < 5; r++)
        for (int c = 0; c < 3; c++)
            grid[r][c] = r;
    return grid[0][0];
}
