// Methods, virtual calls, templates and destructors, beside library code that is stepped over.
#include <vector>

namespace shapes {

struct Shape {
    int id;
    explicit Shape(int number) : id(number) {}
    virtual ~Shape() {
        id = 0;
    }
    virtual int area() const = 0;
};

class Square : public Shape {
    int side;

  public:
    enum class Kind { small, large };
    Square(int length) : Shape(1), side(length) {}
    int area() const override {
        Kind kind = side > 2 ? Kind::large : Kind::small;
        return kind == Kind::large ? side * side : 0;
    }
};

} // namespace shapes

template <typename T> T larger(T a, T b) {
    return a > b ? a : b;
}

int main() {
    shapes::Shape *shape = new shapes::Square(3);
    std::vector<int> areas;
    areas.push_back(shape->area());
    int best = larger(areas[0], 4);
    delete shape;
    return best - 9;
}
