// Structured bindings of every kind, temporaries that references keep alive, and a lambda.
#include <map>
#include <string>
#include <tuple>
#include <vector>
using namespace std;

struct Point {
    int x, y;
};

static int twice(const int *number) {
    return 2 * *number; // Twice.
}

int main() {
    auto [whole, rest] = pair{3, 2}; // First.
    auto [name, age] = tuple<string, int>{"a name too long for its buffer", 20};
    Point point{4, 5};
    auto [x, y] = point;
    auto &[across, down] = point;
    int *to_y = &y, *to_rest = &rest, sum = *to_y;
    Point *to_point = &point;
    const string &kept = "a literal too long for its buffer";
    const int &five = 5;
    down = 6; // Bound.
    vector<Point> points{{1, 2}, {3, 4}};
    for (auto &[left, top] : points)
        sum += twice(&top) + left;
    for (int i = 0; i < 2; i++) {
        auto [low, high] = pair{i, i + 10}; // Again.
        auto [a, b] = points[i];
        auto &[c, d] = points[i];
        sum += low + high + a + b + c + d; // Turn.
    }
    map<string, int> ages{{"ann", 7}};
    for (auto [key, value] : ages) {
        sum += value; // Copied.
    }
    auto add = [&sum, x = x](int n) {
        sum += x + n; // Lambda.
    };
    add(1);
}
