public class Resources {
    record Door(String name) implements AutoCloseable {
        public void close() {
            System.out.println("close " + name);
            throw new IllegalStateException(name);
        }
    }
    static int tricky() {
        int n = 1;
        try {
            return n;
        } finally {
            n++;
        }
    }

    public static void main(String[] args) throws Exception {
        try (Door a = new Door("a"); Door b = new Door("b")) {
            throw new ArithmeticException("body" + tricky());
        } catch (ArithmeticException | IllegalStateException e) {
            e.printStackTrace(System.out);
        }
    }
}
