#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Shape {
    int id = 1;
    virtual ~Shape() = default;
};

struct Square : Shape {
    int side = 4;
};

struct Point {
    int x, y;
};

int main() {
    std::string brief = "short";
    std::string lengthy = "a string too long for its own buffer";
    std::vector<int> numbers = {1, 2};
    numbers.push_back(3);
    std::unique_ptr<Point> owned = std::make_unique<Point>(Point{5, 6});
    std::shared_ptr<Point> shared = std::make_shared<Point>(Point{7, 8});
    std::shared_ptr<Point> copy = shared;
    std::map<int, std::string> names = {{1, "one"}};
    std::list<Point> path = {{1, 2}};
    Shape *shape = new Square;
    int &second = numbers[1];
    delete shape; // Built.
    return second - 2;
}
