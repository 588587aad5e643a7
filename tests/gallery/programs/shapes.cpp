// An abstract class, three subclasses and virtual calls.
#include <iostream>
#include <memory>
#include <string>
#include <vector>
using namespace std;

class Shape {
  public:
    Shape(const string &name) : name(name) {}
    virtual ~Shape() = default;
    virtual double area() const = 0;
    const string &getName() const {
        return name;
    }

  private:
    string name;
};

class Circle : public Shape {
  public:
    Circle(double r) : Shape("circle"), radius(r) {}
    double area() const override {
        return 3.14159 * radius * radius;
    }

  private:
    double radius;
};

class Rectangle : public Shape {
  public:
    Rectangle(double w, double h, const string &name = "rectangle")
        : Shape(name), width(w), height(h) {}
    double area() const override {
        return width * height;
    }

  protected:
    double width, height;
};

class Square : public Rectangle {
  public:
    Square(double side) : Rectangle(side, side, "square") {}
};

int main() {
    vector<unique_ptr<Shape>> shapes;
    shapes.push_back(make_unique<Circle>(1.5));
    shapes.push_back(make_unique<Rectangle>(3, 4));
    shapes.push_back(make_unique<Square>(2.5));
    shapes.push_back(make_unique<Circle>(0.5));

    double total = 0;
    const Shape *largest = shapes[0].get();
    for (const auto &shape : shapes) {
        total += shape->area();
        if (shape->area() > largest->area())
            largest = shape.get();
    }
    cout << "total " << total << ", largest: " << largest->getName() << endl;
    return 0;
}
