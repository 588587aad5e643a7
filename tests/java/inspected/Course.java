// What the picture of a first course's program rests on. The tests find lines by their comments.
import java.util.*;

public class Course {
    enum Ride {
        BUS,
        FERRY {
            int fare() {
                return 9;
            }
        };
        int fare() {
            return 2;
        }
    }

    class Box<T> {
        class Cell {
            T item;
            Cell next;
            List<Cell> others = new ArrayList<>();
        }
    }

    static class Node {
        Object payload;
        Node next;
        Node[] children;
        Map<String, Node> named;
        List<String> words;
        int value;
    }

    static class Failure extends Exception {
        Failure() {
            super("why");
        }
    }

    static int counter;

    static void kinds() {
        Ride special = Ride.FERRY;
        char letter = 'q', nothing = 0;
        Scanner in = new Scanner("12 words");
        Random dice = new Random(in.nextInt());
        Object stream = List.of(1, 2).stream().map(n -> n + 1);
        Runnable task = () -> {};
        Exception failure = new Failure();
        Set<String> seen = new HashSet<>(List.of("a", "b"));
        Iterator<String> stale = seen.iterator();
        seen.add("c");
        int[] dropped = {1, 2, 3};
        dropped = null;
        String.format("%d %s", dice.nextInt(), seen);
        for (char each : "ab".toCharArray())
            letter = each; // each
        return; // kinds
    }

    static void links() {
        Node node = new Node();
        node.payload = new Node();
        node.children = new Node[2];
        node.named = new TreeMap<>(Map.of("self", node));
        node.words = new ArrayList<>(List.of("w"));
        Box<String>.Cell cell = new Course().new Box<String>().new Cell();
        cell.others.add(cell);
        return; // links
    }

    static void writes() {
        int same = 1, other = 2;
        long[] cells = new long[5];
        Node node = new Node();
        List<String> list = new ArrayList<>(List.of("a", "b", "c"));
        Map<String, Integer> map = new HashMap<>(Map.of("x", 1, "y", 2));
        same = 1; // local
        cells[3] = 0; // element
        node.value = 0; // field
        counter = 0; // static
        Arrays.fill(cells, 1, 3, 0); // fill
        System.arraycopy(cells, 0, cells, 2, 2); // copy
        list.set(1, "b"); // set
        map.put("y", 2); // put
        Math.max(same, other); // nothing
        for (int turn = 0; turn < 2; turn++) {
            int rest = turn + 5; // enter
            other += rest; // inside
        }
    }

    static void folds() {
        int[] counts = new int[100_000];
        Node[] buckets = new Node[500];
        int[][] grid = new int[32][32];
        List<Integer> numbers = new ArrayList<>();
        for (int n = 0; n < 6000; n++)
            numbers.add(n);
        Iterator<Integer> walker = numbers.listIterator(1500);
        int index = 777;
        buckets[321] = new Node();
        counts[54_321] = 0; // far write
        numbers.set(2000, 5); // far set
        Collections.shuffle(numbers, new Random(1));
    }

    static Node chain(int length) {
        Node head = null;
        for (int n = 0; n < length; n++) {
            Node node = new Node();
            node.next = head;
            head = node;
        }
        return head;
    }

    static Node last(Node node) {
        while (node.next != null)
            node = node.next;
        return node;
    }

    static void crowd() {
        Node longChain = chain(2000), shortChain = chain(30);
        last(longChain).value = 8;
        return; // crowd
    }

    public static void main(String[] args) {
        kinds();
        links();
        writes();
        folds();
        crowd();
    }
}
