import java.util.*;

public class Inner {
    private int count;
    class Counter {
        int next() {
            return ++count;
        }
    }

    public static void main(String[] args) throws Exception {
        Inner outer = new Inner();
        Iterable<Integer> three = () -> new Iterator<>() {
            final Counter counter = outer.new Counter();
            public boolean hasNext() {
                return outer.count < 3;
            }
            public Integer next() {
                return counter.next();
            }
        };
        for (int n : three) System.out.print(n);
        class Local {}
        System.out.println(new Local().getClass().getName()
            + three.iterator().getClass().isAnonymousClass() + Counter.class.getCanonicalName());
    }
}
