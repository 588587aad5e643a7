public class PassByValue {
    static class Point {
        int x, y;
    }

    static void change(Point q) {
        q.x = 9;
        q = new Point();
        q.x = 100;
    }

    public static void main(String[] args) {
        Point p = new Point();
        change(p);
        System.out.println(p.x);
    }
}
