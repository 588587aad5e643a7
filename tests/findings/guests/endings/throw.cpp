#include <vector>
int main(int argc, char **) {
    std::vector<int> numbers(argc);
    return numbers.at(3); // uncaught-exception: std::out_of_range.* what\(\) is "vector::_M_range
}
