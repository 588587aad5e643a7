// A seed: C++'s kinds of debug information, with no library.
namespace shapes {

struct Named {
    static int count;
    const char *name = "shape";
};

struct Shape : virtual Named {
    virtual int area() const {
        return 0;
    }
};

class Square : public Shape {
    int side;

  public:
    enum class Kind : char { small, large };
    explicit Square(int length) : side(length) {
        count++;
    }
    int area() const override {
        Kind kind = side > 2 ? Kind::large : Kind::small;
        return kind == Kind::large ? side * side : 0;
    }
};

int Named::count;

} // namespace shapes

template <typename T> const T &larger(const T &a, T &&b) {
    return a > b ? a : b;
}

int main() {
    shapes::Square square(3);
    const shapes::Shape &shape = square;
    int (shapes::Shape::*method)() const = &shapes::Shape::area;
    auto twice = [&](int n) { return 2 * n + (shape.*method)(); };
    return larger(twice(1), 4);
}

extern "C" void _start() {
    main();
    __builtin_trap();
}
