// Compiled when packing, to learn which pages of the compiler an ordinary program needs.
#include <iostream>
#include <memory>
#include <string>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

template <typename Length> class Square : public Shape {
  public:
    explicit Square(Length side) : side(side) {}
    double area() const override {
        return side * side;
    }

  private:
    Length side;
};

int main() {
    std::vector<std::unique_ptr<Shape>> shapes;
    std::string label = "area ";
    auto add = [&](int side) { shapes.push_back(std::make_unique<Square<int>>(side)); };
    try {
        for (int side; std::cin >> side;)
            add(side);
        delete[] new int[shapes.size()];
    } catch (const std::exception &error) {
        throw label + error.what();
    }
    for (const auto &shape : shapes)
        std::cout << label << shape->area() << std::endl;
}
