import java.util.*;

public class Faults {
    Faults next;
    int[] cells;
    static Faults shared;
    static Faults none() {
        return null;
    }
    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Faults one = new Faults();
        String[][] table = new String[2][2];
        int zero = args.length;
        Object[] objects = table;
        attempt(() -> one.next.next = null);
        attempt(() -> one.cells[0]++);
        attempt(() -> shared.toString());
        attempt(() -> table[1][zero].concat(""));
        attempt(() -> none().cells.clone());
        attempt(() -> System.out.println(1 / zero));
        attempt(() -> table[2] = null);
        attempt(() -> objects[0] = "text");
        attempt(() -> System.out.println(new int[zero - 1]));
        attempt(() -> Integer.parseInt("4x"));
        attempt(() -> "abc".substring(5));
        attempt(() -> System.out.println((Integer) (Object) "s"));
        attempt(() -> List.of(1).add(2));
        attempt(() -> { int n = new HashMap<String, Integer>().get("k"); });
        attempt(() -> one.notify());
        System.arraycopy(table, 1, objects, 0, 5);
    }
}
