public class Vectors {
    static class Vector {
        double x, y;
        String label;
        Vector(double x, double y) {
            this.x = x;
            this.y = y;
        }
        double dot(Vector other) {
            return x * other.x + y * other.y;
        }
        Vector self() {
            return this;
        }
        void keep() {
            kept = this;
        }
    }
    static Vector kept;

    public static void main(String[] args) throws Exception {
        Vector previous = null;
        for (int i = 0; i < 5; i++) {
            Vector local = new Vector(i, 1), carried = new Vector(i, 2), stored = new Vector(i, 3);
            local.label = "n" + i;
            if (i == 1) stored.self().keep();
            System.out.println(
                local.self().dot(carried) + local.label + (previous == null ? 0 : previous.x));
            previous = carried;
        }
        System.out.println(kept.x);
    }
}
