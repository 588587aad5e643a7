public class Escape {
    record Point(int x, int y) {}

    static int area(int width, int height) {
        Point corner = new Point(width, height);
        return corner.x() * corner.y();
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 1; i <= 3; i++)
            total += area(i, 2);
        System.out.println(total);
    }
}
