public class Slots {
    static class Point {
        int x, y;
    }

    static int twice(int n) {
        return n + n;
    }

    public static void main(String[] args) {
        int a = 5;
        Point p = new Point();
        p.x = twice(a);
        System.out.println(p.x);
    }
}
