// Selection sort as a function template, on a vector.
#include <iostream>
#include <utility>
#include <vector>

template <typename T> void selectionSort(std::vector<T> &items) {
    for (std::size_t i = 0; i + 1 < items.size(); ++i) {
        std::size_t smallest = i;
        for (std::size_t j = i + 1; j < items.size(); ++j) {
            if (items[j] < items[smallest])
                smallest = j;
        }
        std::swap(items[i], items[smallest]);
    }
}

int main() {
    std::vector<int> scores{72, 35, 88, 14, 59, 93, 41, 27, 66, 50};
    selectionSort(scores);
    for (int score : scores)
        std::cout << score << ' ';
    std::cout << '\n';
}
