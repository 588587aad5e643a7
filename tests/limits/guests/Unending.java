import java.util.Random;

/** Never ends, in the way that its argument names. */
public class Unending {
    static class Table {
        static int size;
        static {
            while (size >= 0) size = 1;
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "library" -> new Random(1).ints().sum();
            case "garbage" -> new Random(1).ints().boxed().forEach(java.util.Objects::hashCode);
            case "initialiser" -> Table.size++;
            case "sleep" -> {
                while (true) Thread.sleep(1000);
            }
            default -> {
                for (;;);
            }
        }
    }
}
