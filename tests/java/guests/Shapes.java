import java.util.*;

public class Shapes {
    interface Named {
        default String name() {
            return getClass().getSimpleName();
        }
        static String kind() {
            return "shape";
        }
    }
    abstract static class Shape implements Named, Comparable<Shape> {
        abstract double area();
        public int compareTo(Shape other) {
            return Double.compare(area(), other.area());
        }
        public String toString() {
            return name() + " " + area();
        }
    }
    static class Circle extends Shape {
        double area() {
            return Math.PI * 4;
        }
    }
    static class Square extends Shape {
        double area() {
            return 9;
        }
        public String name() {
            return "big " + super.name();
        }
    }

    public static void main(String[] args) throws Exception {
        Shape[] shapes = {new Circle(), new Square()};
        Arrays.sort(shapes);
        System.out.println(Arrays.toString(shapes) + Named.kind() + (shapes[0] instanceof Circle)
            + shapes.getClass().getName());
        Circle wrong = (Circle) shapes[0];
    }
}
