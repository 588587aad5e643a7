// Places five queens on a board by backtracking.
#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

constexpr int N = 5;
using Board = std::array<std::string, N>;

bool safe(const std::vector<int> &queens, int col) {
    int row = queens.size();
    for (int r = 0; r < row; r++)
        if (queens[r] == col || std::abs(queens[r] - col) == row - r)
            return false;
    return true;
}

bool place(Board &board, std::vector<int> &queens, int row) {
    if (row == N)
        return true;
    for (int col = row == 0 ? 1 : 0; col < N; col++) {
        if (!safe(queens, col))
            continue;
        queens.push_back(col);
        board[row][col] = 'Q';
        if (place(board, queens, row + 1))
            return true;
        board[row][col] = '.';
        queens.pop_back();
    }
    return false;
}

int main() {
    Board board;
    board.fill(std::string(N, '.'));
    std::vector<int> queens;
    if (place(board, queens, 0))
        for (const auto &line : board)
            std::cout << line << '\n';
}
