// The largest of every three readings in a row, with a deque of indices.
#include <array>
#include <deque>
#include <iostream>
#include <vector>

int main() {
    const std::array<int, 10> readings = {4, 9, 2, 7, 5, 3, 8, 12, 6, 1};
    const int width = 3;
    std::deque<int> window;
    std::vector<int> peaks;

    for (int i = 0; i < static_cast<int>(readings.size()); ++i) {
        if (!window.empty() && window.front() <= i - width)
            window.pop_front();
        while (!window.empty() && readings[window.back()] <= readings[i])
            window.pop_back();
        window.push_back(i);
        if (i >= width - 1)
            peaks.push_back(readings[window.front()]);
    }
    for (auto peak : peaks)
        std::cout << peak << ' ';
    std::cout << '\n';
}
