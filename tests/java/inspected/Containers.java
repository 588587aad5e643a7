// Changes every kind of container at random, and prints each one, and its views, as it goes.
import java.math.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Collectors;

public class Containers {
    enum Day {
        MON,
        TUE,
        WED {
            public void rest() {}
        },
        THU,
        FRI;
        public void rest() {}
    }

    /** Few hash codes, so that a map's bins grow into trees. */
    record Key(int n) implements Comparable<Key> {
        public int hashCode() {
            return n % 2 * 64;
        }

        public int compareTo(Key other) {
            return n - other.n;
        }
    }

    static final Random random = new Random(14);

    static String text(Object subject) {
        if (subject instanceof Map<?, ?> map)
            return text(map.entrySet());
        if (subject instanceof Collection<?> all)
            return Arrays.toString(all.toArray());
        if (subject instanceof Optional<?> one)
            return text(one.stream().toList());
        if (subject instanceof OptionalInt one)
            return text(one.stream().boxed().toList());
        if (subject instanceof BitSet bits)
            return text(bits.stream().boxed().toList());
        if (subject instanceof Iterator<?> it)
            return it.hasNext() ? "" + it.next() : "end";
        return subject.toString();
    }

    /** The order of one that is not `ordered` differs from run to run. */
    static void show(Object subject, boolean ordered) {
        System.out.println((ordered ? "= " : "~ ") + text(subject)); // The test looks here.
    }

    static void show(Object... subjects) {
        for (Object subject : subjects)
            show(subject, true);
    }

    static Iterator<?> advanced(Iterator<?> it, int size) {
        for (int n = random.nextInt(size + 1); n > 0; n--)
            it.next();
        return it;
    }

    static Iterator<?> inside(Collection<?> all) {
        return advanced(all.iterator(), all.size());
    }

    static void churn(Collection<Integer> all) {
        for (int n = random.nextInt(30); n > 0; n--) {
            int value = random.nextInt(50) * 7 - 100, choice = random.nextInt(8);
            if (choice == 0)
                all.remove(value);
            else if (choice == 1 && all instanceof Queue<Integer> queue)
                queue.poll();
            else if (choice == 2 && all instanceof Deque<Integer> deque)
                deque.addFirst(value);
            else if (choice == 3)
                all.removeIf(each -> each % 11 == value % 11);
            else
                all.add(value);
        }
    }

    static <K> void churn(Map<K, Integer> map, java.util.function.IntFunction<K> keyOf) {
        for (int n = random.nextInt(30); n > 0; n--) {
            K key = keyOf.apply(random.nextInt(40));
            if (random.nextInt(4) == 0)
                map.remove(key);
            else
                map.merge(key, n, Integer::sum);
        }
    }

    static void collections() {
        List<Collection<Integer>> all = List.of(new ArrayList<>(), new LinkedList<>(),
                new Stack<>(), new ArrayDeque<>(), new PriorityQueue<>(), new HashSet<>(),
                new LinkedHashSet<>(), new TreeSet<>(), new CopyOnWriteArrayList<>());
        for (Collection<Integer> each : all) {
            for (int round = 0; round < 3; round++) {
                churn(each);
                show(each, inside(each));
            }
            Collection<Integer> fixed = Collections.unmodifiableCollection(each);
            show(fixed, inside(fixed), Collections.synchronizedCollection(each));
            if (each instanceof List<Integer> list && !(each instanceof CopyOnWriteArrayList))
                show(list.subList(1, list.size()).subList(1, 4),
                        Collections.unmodifiableList(list));
            if (each instanceof Deque<Integer> deque)
                show(advanced(deque.descendingIterator(), deque.size()));
            if (each instanceof TreeSet<Integer> set)
                show(set.headSet(50), set.descendingSet(), inside(set.tailSet(set.first(), false)));
        }
        List<Collection<Integer>> shared = List.of(new ArrayBlockingQueue<>(64),
                new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(),
                new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
                new PriorityBlockingQueue<>(), new CopyOnWriteArraySet<>(),
                new ConcurrentSkipListSet<>(), ConcurrentHashMap.newKeySet());
        for (Collection<Integer> each : shared) {
            churn(each);
            churn(each);
            show(each);
        }
    }

    static <K> void map(
            Map<K, Integer> map, java.util.function.IntFunction<K> keyOf, boolean aims) {
        for (int round = 0; round < 3; round++) {
            churn(map, keyOf);
            show(map);
        }
        show(map.keySet(), map.values(), map.entrySet(), Collections.unmodifiableMap(map),
                Collections.synchronizedMap(map).keySet());
        if (aims)
            show(inside(map.values()), map.entrySet().iterator().next());
    }

    static void maps() {
        map(new HashMap<>(), n -> n == 7 ? null : "w" + n, true);
        map(new HashMap<>(), Key::new, true);
        map(new LinkedHashMap<>(4, 0.75f, true), n -> (char) ('A' + n), true);
        map(new TreeMap<>(Comparator.<Long>reverseOrder()), n -> n * 1000L, true);
        map(new EnumMap<>(Day.class), n -> Day.values()[n % 5], true);
        map(new Hashtable<>(), n -> n / 4.0, false);
        map(new WeakHashMap<>(), n -> n == 7 ? null : n, false);
        map(new ConcurrentHashMap<>(), Key::new, false);
        map(new ConcurrentSkipListMap<>(), n -> n, false);
        TreeMap<String, Integer> sorted = new TreeMap<>();
        churn(sorted, n -> "w" + n);
        churn(sorted, n -> "w" + n);
        show(sorted.subMap("w15", "w3"), sorted.headMap("w2", true).keySet(),
                sorted.descendingMap(), sorted.tailMap("w25").values(), sorted.firstEntry());
    }

    static void fixed() {
        for (int size = 0; size < 7; size++) {
            Map<Integer, String> source = new TreeMap<>();
            while (source.size() < size)
                source.put(random.nextInt(500), "v" + source.size());
            List<Integer> list = List.copyOf(source.keySet());
            show(list, inside(list), list.subList(size / 2, size),
                    inside(Arrays.asList(list.toArray())));
            Set<Integer> set = Set.copyOf(list);
            Map<Integer, String> map = Map.copyOf(source);
            show(set, false);
            show(map, false);
            show(map.keySet(), false);
            show(map.values(), false);
        }
        Map<Integer, Integer> identities = new IdentityHashMap<>();
        churn(identities, n -> n == 7 ? null : n);
        show(identities, false);
        show(random.ints(9, 0, 20).boxed().collect(Collectors.partitioningBy(n -> n < 8)));
        BitSet bits = new BitSet();
        random.ints(20, 0, 200).forEach(bits::flip);
        show(bits, Optional.of("x"), Optional.empty(), OptionalInt.of(-4), OptionalInt.empty(),
                EnumSet.of(Day.FRI, Day.WED), inside(EnumSet.range(Day.TUE, Day.FRI)),
                Arrays.asList("u", null), Collections.emptyList(), Collections.emptyMap(),
                Collections.singleton(1), Collections.singletonMap("k", true),
                Collections.nCopies(5, 'c'), Map.entry(1, "one"),
                List.of(List.of(1), Map.of(new Key(3), Set.of(2))),
                new StringBuilder("héllo").append(" 世界").reverse(),
                BigInteger.valueOf(-7).pow(61), BigInteger.ZERO, new BigDecimal("-0.0250"),
                new BigDecimal("12345678901234567890123.75"));
    }

    public static void main(String[] args) {
        collections();
        maps();
        fixed();
    }
}
